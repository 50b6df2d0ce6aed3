// The grid of all results, with a row for each case and a column for each cell, and its filters.
const FILTERS = {
  "not passed": (result) => !passed(result),
  ...Object.fromEntries(Object.keys(VIEWS.verdict).map((verdict) => [verdict, (result) => result.verdict === verdict])),
  "truth: wrong": (result) => result.truth === "wrong",
  "parity: differs": (result) => result.parity === "differs",
};
// A large grid is filled in steps, so that typing never waits for all of it.
const MARKS_AT_ONCE = 700, PAUSE_MS = 120;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// A grid is one tab stop, and the arrow keys move within it.
function walk(event) {
  const step = STEPS[event.key], from = event.target.closest("td");
  if (!step || !from) return;
  event.preventDefault();
  const { rows } = event.currentTarget;
  let [row, column] = [from.parentElement.rowIndex, from.cellIndex];
  while (rows[row += step[0]]?.cells[column += step[1]]) {
    const next = rows[row].cells[column].querySelector("button");
    if (!next) continue;
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
    return;
  }
}

function grid(family, places, view) {
  const stacks = [...groupBy(places, (at) => results[at].stack).values()];
  const columns = stacks.map((own) => [...groupBy(own, (at) => results[at].cell).values()].map(([at]) => results[at]));
  const edge = (index) => (index ? {} : { class: "first" });
  const mark = (at) => {
    const [sign, style, meaning] = look(results[at], view), label = `${results[at].cell}, ${caseName(results[at])}: ${meaning}`;
    return h("button", { class: style, tabindex: -1, "data-at": at, title: label, "aria-label": label }, sign);
  };
  const cases = [...groupBy(places, (at) => caseName(results[at]))].sort(([a], [b]) => (a < b ? -1 : 1));
  const row = ([name, own]) => {
    const byCell = new Map(own.map((at) => [results[at].cell, at]));
    return h("tr", {}, h("th", { scope: "row" }, name),
      columns.map((cells) => cells.map(({ cell }, index) => h("td", edge(index), byCell.has(cell) && mark(byCell.get(cell))))));
  };
  const body = h("tbody"), rowsAtOnce = Math.ceil(MARKS_AT_ONCE / columns.flat().length);
  const addRows = () => {
    fill(body, {}, cases.splice(0, rowsAtOnce).map(row));
    if (cases.length) setTimeout(() => body.isConnected && addRows(), PAUSE_MS);
  };
  addRows();
  const onclick = ({ target }) => target.dataset.at && openResult(results[target.dataset.at]);
  const element = h("table", { class: "grid", onkeydown: walk, onclick },
    h("thead", {},
      h("tr", {}, h("td"), columns.map((cells) => h("th", { scope: "colgroup", colspan: cells.length, class: "first stack" },
        cells[0].stack.slice(family.length).replace(/^-/, "").replaceAll("-", "\n") || family))),
      h("tr", {}, h("td"), columns.map((cells) => cells.map(({ emitter }, index) =>
        h("th", { scope: "col", ...edge(index) }, h("span", {}, emitter)))))),
    body);
  element.querySelector("button").tabIndex = 0;
  return [h("h3", {}, family || "Stacks"), h("div", { class: "scroll" }, element)];
}

// A grid scrolls within its own frame. Its headings stay in sight also where the page has moved that frame up.
addEventListener("scroll", () => {
  for (const { tHead, parentElement: frame } of document.querySelectorAll(".grid")) {
    tHead.style.top = `${Math.max(0, -frame.getBoundingClientRect().top)}px`;
  }
});

function matrix() {
  const among = (values) => [["", "all"], ...[...new Set(values)].map((value) => [value, value])];
  const controls = h("div", { class: "filters" },
    choice("Marks show", "view", Object.keys(VIEWS).map((view) => [view === "verdict" ? "" : view, view])),
    choice("Results", "only", among(Object.keys(FILTERS))),
    choice("Stack", "stack", among(results.map((result) => result.stack))),
    choice("Emitter", "emitter", among(results.map((result) => result.emitter))),
    search("a case, cell, cause or dataset"));
  const legend = h("p", { class: "legend" }), status = h("p", { class: "soft", role: "status" }), grids = h("div");
  address.watch(["view", "only", "stack", "emitter", "find"], ({ view: asked, only, stack, emitter, find }) => {
    const view = Object.hasOwn(VIEWS, asked) ? asked : "verdict", shows = showing(find);
    const fits = (result) => (!only || (Object.hasOwn(FILTERS, only) && FILTERS[only](result)))
      && (!stack || result.stack === stack) && (!emitter || result.emitter === emitter) && shows(result);
    const places = [...results.keys()].filter((at) => fits(results[at]));
    refill(legend, Object.values(VIEWS[view]).map(([sign, style, meaning]) => h("span", {}, tag(style, sign), ` ${meaning}`)));
    refill(status, `${number(places.length)} of ${count(results.length, "result")}. Arrow keys move in a grid, and Enter opens a result.`);
    refill(grids, [...groupBy(places, (at) => results[at].family ?? "")].map(([family, own]) => grid(family, own, view)));
  });
  return fill(section("All results", controls, legend, status, grids), { id: "results" }, []);
}
