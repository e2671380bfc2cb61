// Every cluster as a card, with its members.

const CLUSTERS_SHOWN = 60;
const MEMBERS_ON_CARD = 16;

function clusterCard(cluster) {
  return element("article", { class: "card" },
    element("h3", {},
      clusterLink(cluster), " ", element("small", {}, counted(cluster.members.length, "tag"))),
    chipList(cluster.members, MEMBERS_ON_CARD));
}

const showClusters = once(() => {
  const unclustered = commonestFirst.filter((tag) => !tag.cluster);
  fill(byId("cluster-cards"),
    foldedList(element("div", { class: "cards" }), clusters, CLUSTERS_SHOWN, clusterCard),
    unclustered.length > 0 && [
      element("h3", {}, "In no cluster, as their text says too little"),
      chipList(unclustered, MEMBERS_ON_CARD),
    ]);
});
