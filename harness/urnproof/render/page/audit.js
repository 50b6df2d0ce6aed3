// The page of `urnproof audit`.
fill(main, {}, [
  banner(data.banner),
  facts([["Catalog", code(data.source)], ["Read", data.scope]]),
  data.banner[0] === "bad" &&
    h("p", { class: "soft" }, "In a split, lineage points at one URN, while the schema and the rest are under the URN that ingestion made."),
  listing(data.groups, new Map()),
  mending(data.mending),
]);
