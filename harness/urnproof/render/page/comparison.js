const OPEN_ROWS = 300;
let room = OPEN_ROWS;
fill(main, {}, [
  banner(data.headline, data.state),
  coverage(data.coverage),
  h("p", {}, "From ", h("code", {}, data.sides[0]), " to ", h("code", {}, data.sides[1]),
    ". A duplicated entity stays under its old URN, with its history, and appears again under the new one."),
  data.groups.map(({ title, advice, columns, rows }) => h("section", {},
    h("h2", {}, title),
    advice && h("p", {}, h("span", { class: "tag good" }, advice)),
    folded(count(rows.length, "row"), () => table(columns, rows.map((row) => row.map(marked))), (room -= rows.length) > 0))),
]);
