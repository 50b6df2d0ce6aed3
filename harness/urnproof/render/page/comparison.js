// The page of `urnproof compare`.
fill(main, {}, [
  banner(data.banner),
  facts([["Before", code(data.sides[0])], ["After", code(data.sides[1])], ["Compared", coverage(data.coverage)]]),
  data.banner[0] === "bad" &&
    h("p", { class: "soft" }, "A duplicated entity stays under its old URN, with its history, and appears again under the new one."),
  listing(data.groups, new Map(data.files)),
  mending(data.mending),
]);
