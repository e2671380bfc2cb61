// Fill in the totals, and show what the address names.

function totals({ documents, untagged, skipped, unmatched_tag_rows: unmatchedRows }) {
  return [
    counted(documents, "document"),
    counted(tags.length, "tag"),
    counted(clusters.length, "cluster"),
    untagged > 0 && `${counted(untagged, "document")} without a tag`,
    skipped > 0 && `${number(skipped)} skipped as unreadable`,
    unmatchedRows > 0 && `${counted(unmatchedRows, "tag row")} without a document`,
  ]
    .filter(Boolean)
    .join(" · ");
}

fill(byId("totals"), totals(page.summary));
showDecisions();
showAddress();

// These two charts are drawn to the width that they have.
new ResizeObserver(() => mapFrame.clientWidth && drawMap()).observe(mapFrame);
addEventListener("resize", () => byId("spectrum-view").hidden || showSpectrum());
