const { results, shared } = data;
// What the grid can show: for each answer, its sign, its style and its meaning.
const VIEWS = {
  verdict: {
    match: ["✓", "good", "match"],
    known: ["≈", "known", "known: only listed divergences"],
    differs: ["✗", "bad", "differs"],
    error: ["!", "bad", "error: could not run"],
    skipped: ["–", "warn", "skipped"],
  },
  parity: { same: ["=", "good", "the same as official"], differs: ["≠", "known", "not the same"], none: ["·", "soft", "no golden"] },
  truth: { right: ["✓", "good", "all edges right"], wrong: ["✗", "bad", "a wrong edge"], none: ["·", "soft", "not known"] },
};
const passed = (result) => result.verdict === "match" || result.verdict === "known";
const caseName = (result) => (result.mode === "real" ? `${result.case} (real)` : result.case);

function look(result, view) {
  const [sign, style, meaning] = VIEWS[view][result[view] ?? "none"];
  return result.advisory && style === "bad" ? [sign, "warn", `${meaning} (unlocked: only a warning)`] : [sign, style, meaning];
}

function tag(result, view = "verdict") {
  const [sign, style] = look(result, view);
  const words = view === "verdict" ? `${result.advisory && !passed(result) ? "warning: " : ""}${result.verdict}` : `${view}: ${result[view]}`;
  return h("span", { class: `tag ${style}` }, `${sign} ${words}`);
}

function finding({ kind, summary, places, more }) {
  const place = ({ at, values }) => h("div", { class: "place" },
    h("div", {}, h("span", { class: "soft" }, "at"), h("code", { class: "soft" }, at.join("  "))),
    values.some(Boolean) && values.map((value, side) => h("div", {}, side ? "actual" : "expected", marked(value))));
  return [h("h3", {}, `${kind}: ${summary}`), places.map(place), more > 0 && h("p", {}, `and ${more} more`)];
}

const dialog = h("dialog", { "aria-labelledby": "detail" });

function show(at) {
  const result = results[at], get = (name) => shared[result[name]];
  const listed = (title, items) => items.length > 0 && [h("h3", {}, title), h("ul", {}, items.map((item) => h("li", {}, item)))];
  dialog.replaceChildren();
  fill(dialog, {}, [
    h("form", { method: "dialog" }, h("button", {}, "Close")),
    h("h2", { id: "detail" }, `${result.cell} · ${caseName(result)}`),
    h("p", {}, Object.keys(VIEWS).map((view) => result[view] && [tag(result, view), " "]),
      h("span", { class: "soft" }, [get("build"), `${(result.seconds ?? 0).toFixed(1)} s`, get("note")].filter(Boolean).join(" · "))),
    result.reason && h("pre", {}, result.reason),
    get("findings").map(finding),
    get("picture") && [h("h3", {}, result.parity ? "Lineage, beside the golden's" : "Lineage"), lineage(get("picture"))],
    listed("Wrong edges and violated invariants", get("violations").map((text) => h("code", {}, text))),
    listed("Not seen, and secrets sent", get("gaps")),
    listed("Listed divergences", get("known").map((known) => [h("b", {}, known.cause), ": ", known.reason])),
    (result.command || get("next").length > 0) &&
      [h("h3", {}, "To reproduce"), h("pre", {}, (get("next").length ? get("next") : [result.command]).join("\n"))],
    get("log") && folded("The end of the log", () => h("pre", { tabindex: 0 }, get("log")), result.verdict === "error"),
  ]);
  dialog.showModal();
}

function listing(entries) {
  const row = ([at, cases]) => {
    const result = results[at];
    const why = result.reason?.split("\n")[0] ?? shared[result.findings].map((finding) => finding.summary).join("; ");
    return [tag(result), result.cell, h("button", { class: "link", onclick: () => show(at) }, cases ?? caseName(result)), why.slice(0, 240)];
  };
  const part = (some) => table(["Verdict", "Cell", "Case", "What"], some.map(row));
  return [part(entries.slice(0, 15)), entries.length > 15 && folded(`${entries.length - 15} more`, () => part(entries.slice(15)))];
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) groups.has(key(item)) ? groups.get(key(item)).push(item) : groups.set(key(item), [item]);
  return groups;
}

// One tab stop, and the arrow keys within it.
function walk(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const from = event.target.closest("td");
  if (!step || !from) return;
  event.preventDefault();
  const { rows } = event.currentTarget;
  let [row, column] = [from.parentElement.rowIndex, from.cellIndex];
  while ((row += step[0]) >= 0 && (column += step[1]) >= 0 && rows[row]?.cells[column]) {
    const next = rows[row].cells[column].querySelector("button");
    if (!next) continue;
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    return next.focus();
  }
}

function grid(places, view) {
  const stacks = groupBy(places, (at) => results[at].stack);
  const columns = [...stacks.values()].map((own) => [...groupBy(own, (at) => results[at].cell).values()].map(([at]) => results[at]));
  const edge = (index) => (index ? {} : { class: "first" });
  const rows = [...groupBy(places, (at) => caseName(results[at]))].sort(([a], [b]) => a.localeCompare(b)).map(([name, own]) => {
    const byCell = new Map(own.map((at) => [results[at].cell, at]));
    return h("tr", {}, h("th", { scope: "row" }, name), columns.map((cells) => cells.map(({ cell }, index) => {
      if (!byCell.has(cell)) return h("td", edge(index));
      const at = byCell.get(cell), [sign, style, meaning] = look(results[at], view), label = `${cell}, ${name}: ${meaning}`;
      return h("td", edge(index), h("button", { class: style, tabindex: -1, "data-at": at, title: label, "aria-label": label }, sign));
    })));
  });
  const element = h("table", { class: "grid", onkeydown: walk, onclick: ({ target }) => target.dataset.at && show(+target.dataset.at) },
    h("thead", {},
      h("tr", {}, h("td"), columns.map((cells) => h("th", { scope: "colgroup", colspan: cells.length, class: "first stack" },
        cells[0].stack.replace(/^([a-z]+)-?/, "$1\n").replaceAll("-", "\n")))),
      h("tr", {}, h("td"), columns.map((cells) => cells.map(({ emitter }, index) => h("th", { scope: "col", ...edge(index) }, h("span", {}, emitter)))))),
    h("tbody", {}, rows));
  element.querySelector("button").tabIndex = 0;
  return h("div", { class: "scroll" }, element);
}

function matrix() {
  const choice = (name, values) => h("select", { id: name }, values.map((value) => h("option", { value }, value || "all")));
  const all = (name) => ["", ...new Set(results.map((result) => result[name]))];
  const controls = {
    view: choice("view", Object.keys(VIEWS)),
    verdict: choice("verdict", ["", "not passed", ...Object.keys(VIEWS.verdict)]),
    stack: choice("stack", all("stack")),
    emitter: choice("emitter", all("emitter")),
    text: h("input", { id: "text", type: "search", placeholder: "case, cause or dataset" }),
  };
  const legend = h("p"), shown = h("p", { class: "soft", role: "status" }), grids = h("div");
  const searchable = new Map();
  const holds = (place, text) => {
    if (!searchable.has(place)) searchable.set(place, JSON.stringify(shared[place]).toLowerCase());
    return searchable.get(place).includes(text);
  };
  const draw = () => {
    const { view, verdict, stack, emitter, text } = Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, control.value]));
    const wanted = text.trim().toLowerCase();
    const fits = (result) => (!verdict || (verdict === "not passed" ? !passed(result) : result.verdict === verdict))
      && (!stack || result.stack === stack) && (!emitter || result.emitter === emitter)
      && (caseName(result).toLowerCase().includes(wanted) || [result.known, result.findings, result.picture].some((place) => holds(place, wanted)));
    const places = [...results.keys()].filter((at) => fits(results[at]));
    legend.replaceChildren(...Object.values(VIEWS[view]).flatMap(([sign, style, meaning]) => [h("span", { class: `tag ${style}` }, sign), ` ${meaning} \u2003`]));
    shown.textContent = `${places.length.toLocaleString("en")} of ${count(results.length, "result")}. Arrow keys move in a grid, and Enter opens a result.`;
    const families = groupBy(places, (at) => /^[a-z]*/i.exec(results[at].stack)[0]);
    grids.replaceChildren(...[...families.values()].map((own) => grid(own, view)));
  };
  draw();
  const titles = { view: "Show", verdict: "Verdict", stack: "Stack", emitter: "Emitter", text: "Find" };
  const filters = Object.entries(controls).map(([name, control]) => h("label", {}, `${titles[name]} `, control));
  return section("Stacks, emitters and cases", h("div", { class: "filters", oninput: draw }, filters), legend, shown, grids);
}

function upgrades() {
  const one = ({ earlier, later, cases, failed, moves }) => folded(
    `${earlier} → ${later}: ${count(moves.length, "URN")} in ${count(cases, "case")}` +
      (failed ? `, and ${count(failed, "case")} did not run` : ""),
    () => table(["Case", "Before", "After"], moves.map(([name, values]) => [name, ...values.map(marked)])));
  const isStill = ({ failed, moves }) => !failed && !moves.length;
  const still = (steps) => steps.length > 0 &&
    h("p", { class: "soft" }, "No change: ", steps.map(({ earlier, later, cases }) => `${earlier} → ${later} (${count(cases, "case")})`).join(", "));
  return section("Which upgrade changes which URN", [...groupBy(data.upgrades, (upgrade) => upgrade.emitter)].map(([emitter, steps]) =>
    [h("h3", {}, emitter), steps.filter((upgrade) => !isStill(upgrade)).map(one), still(steps.filter(isStill))]));
}

const newly = new Set(data.news?.flatMap(([, places]) => places));
const failures = data.failures.filter(([at]) => !newly.has(at));
fill(main, {}, [
  banner(data.headline, data.failed ? "bad" : "good"),
  coverage(data.coverage),
  data.news?.length === 0 && h("p", {}, "Nothing is newly broken or fixed."),
  data.news?.map(([title, places]) => section(title, listing(places.map((at) => [at])))),
  data.problems.length > 0 && section("Problems in the suite", h("ul", {}, data.problems.map((text) => h("li", {}, text)))),
  failures.length > 0 && section(data.news ? "Still not passing" : "Not passing", listing(failures)),
  data.upgrades.length > 0 && h("p", {}, h("a", { href: "#upgrades" }, "Which upgrade changes which URN")),
  matrix(),
  data.upgrades.length > 0 && fill(upgrades(), { id: "upgrades" }, []),
  dialog,
]);
