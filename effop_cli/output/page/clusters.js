// Every cluster as a card, with its members.

const CLUSTERS_SHOWN = 60;
const MEMBERS_ON_CARD = 16;

function clusterCard(cluster) {
  return html.article(
    { class: "card" },
    html.h3(sizedClusterLink(cluster)),
    chipList(cluster.members, MEMBERS_ON_CARD),
  );
}

const showClusters = once(() => {
  const unclustered = commonestFirst.filter((tag) => !tag.cluster);
  fill(
    byId("cluster-cards"),
    foldedList(html.div({ class: "cards" }), clustersByUse, CLUSTERS_SHOWN, clusterCard),
    unclustered.length > 0 && [
      html.h3("In no cluster, as their text says too little"),
      chipList(unclustered, MEMBERS_ON_CARD),
    ],
  );
});
