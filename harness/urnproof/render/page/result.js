// One result of a run: its marks, its text for a search, and the dialog that shows all of it.
const { results, shared } = data;
// For each answer to each question: its sign, its style and its meaning.
const VIEWS = {
  verdict: {
    match: ["✓", "good", "match"],
    known: ["≈", "known", "known: differs only as listed"],
    differs: ["✗", "bad", "differs"],
    error: ["!", "bad", "error: could not run"],
    skipped: ["–", "warn", "skipped"],
  },
  parity: { same: ["=", "good", "the same as official"], differs: ["≠", "known", "not the same"], none: ["·", "plain", "no golden"] },
  truth: { right: ["✓", "good", "all edges right"], wrong: ["✗", "bad", "a wrong edge"], none: ["·", "plain", "not known"] },
};
const passed = (result) => result.verdict === "match" || result.verdict === "known";
const caseName = (result) => (result.mode === "real" ? `${result.case} (real)` : result.case);
const idOf = (result) => `${result.cell}:${caseName(result)}`;
const openResult = (result) => address.set({ open: idOf(result) });

function look(result, view) {
  const [sign, style, meaning] = VIEWS[view][result[view] ?? "none"];
  return result.advisory && style === "bad" ? [sign, "warn", `${meaning} (unlocked: only a warning)`] : [sign, style, meaning];
}

function answerInWords(result, view) {
  return view === "verdict" ? `${result.advisory && !passed(result) ? "warning: " : ""}${result.verdict}` : `${view}: ${result[view]}`;
}

function answer(result, view = "verdict") {
  const [sign, style] = look(result, view);
  return tag(style, `${sign} ${answerInWords(result, view)}`);
}

// For each part of a result that is kept in `shared`, the texts that the dialog shows of it.
const TEXTS = {
  findings: (findings) => findings.map(({ summary, places }) => [summary, places.map(({ at, values }) => [at, values])]),
  picture: (picture) => picture?.nodes.map(({ names }) => [names, names.map(shortName)]),
  known: (known) => known.map((pair) => pair.join(": ")),
  ...Object.fromEntries(["violations", "gaps", "note", "build"].map((name) => [name, (texts) => texts])),
};
const searchable = (texts) => [texts].flat(Infinity).filter(Boolean).join("\n").toLowerCase();

// A test of whether a result shows this text.
function showing(text) {
  const wanted = text.trim().toLowerCase(), answers = new Map();
  const holds = (name, place) => {
    if (!answers.has(place)) answers.set(place, searchable(TEXTS[name](shared[place])).includes(wanted));
    return answers.get(place);
  };
  const own = (result) => [result.cell, caseName(result), result.reason, Object.keys(VIEWS).map((view) => result[view] && answerInWords(result, view))];
  return (result) => !wanted || searchable(own(result)).includes(wanted) || Object.keys(TEXTS).some((name) => holds(name, result[name]));
}

function finding({ summary, places, more }) {
  const place = ({ at, values }) => {
    const [expected, actual] = values.some((value) => value !== null) ? marked(values) : [];
    return facts([["at", h("code", { class: "soft" }, at.join("  "))], ["expected", expected], ["actual", actual]]);
  };
  return [h("h3", {}, summary), paged(places, 3, (some) => some.map(place)), more > 0 && h("p", {}, `and ${number(more)} more`)];
}

async function endOfLog(result) {
  if (!Object.hasOwn(data.logs, result.case)) return undefined;
  const packed = Uint8Array.from(atob(data.logs[result.case]), (letter) => letter.charCodeAt(0));
  const ends = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  return ends[results.indexOf(result)];
}

function log(result) {
  const end = h("div");
  endOfLog(result).then((text) => text && refill(end, folded("Its end", () => h("pre", { tabindex: 0 }, text), result.verdict === "error")));
  return [h("h3", {}, "Log"), h("p", {}, "All of it is in ", code(result.log)), end];
}

function detail(result) {
  const get = (name) => shared[result[name]];
  const listed = (title, items) => items.length > 0 && [h("h3", {}, title), bullets(items)];
  return [
    h("p", { class: "legend" }, Object.keys(VIEWS).map((view) => result[view] && answer(result, view)),
      soft([get("build"), `${(result.seconds ?? 0).toFixed(1)} s`, get("note")].filter(Boolean).join(" · "))),
    result.reason && h("pre", { tabindex: 0 }, result.reason),
    result.command && [h("h3", {}, "To reproduce"), copyable(result.command)],
    get("findings").map(finding),
    get("picture") && [h("h3", {}, result.parity ? "Lineage, beside the golden's" : "Lineage"), lineage(get("picture"))],
    listed("Wrong edges and violated invariants", get("violations").map((text) => code(text))),
    listed("Not seen, and secrets sent", get("gaps")),
    listed("Accepted differences", get("known").map(([cause, reason]) => [h("b", {}, cause), ": ", reason])),
    result.log && log(result),
    get("accepting").length > 0 && [
      h("h3", {}, "To accept it instead, which writes files"),
      h("p", { class: "soft" }, "Only if this output is right. Otherwise it hides a fault."),
      get("accepting").map((line) => h("pre", {}, line)),
    ],
  ];
}

function resultDialog() {
  const close = () => address.set({ open: "" });
  const dialog = main.appendChild(h("dialog", {
    "aria-labelledby": "detail",
    onclose: () => dialog.open || !address.get("open") || close(),
    onclick: ({ target }) => target === dialog && close(),
  }));
  address.watch(["open"], ({ open }) => {
    const result = results.find((candidate) => idOf(candidate) === open);
    if (!open) return dialog.close();
    const title = result ? [caseName(result), " ", soft(result.cell)] : `This report has no result for ${open}`;
    refill(dialog, h("header", {}, h("h2", { id: "detail" }, title), h("button", { onclick: close }, "Close")), h("div", {}, result && detail(result)));
    dialog.showModal();
    dialog.scrollTop = 0;
  });
}
