// Draws a lineage graph, with upstream on the left. dagre lays it out.
const MAX_DRAWN_EDGES = 500, MAX_LABEL = 48;
const LETTER = 7.6, LINE = 18, PADDING = 10, SMALLEST_SCALE = 0.8;
const SIGNS = { same: [""], added: ["+ "], removed: ["− "], renamed: ["− ", "+ "] };

const svg = (name, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

function shortName(urn) {
  const dataset = /^urn:li:dataset:\(urn:li:dataPlatform:([^,]*),(.*),([^,]*)\)$/s.exec(urn);
  if (dataset) return `${dataset[1]}: ${dataset[2]}${dataset[3] === "PROD" ? "" : ` (${dataset[3]})`}`;
  return /^urn:li:dataJob:\(.*\),(.*)\)$/s.exec(urn)?.[1] ?? urn.replace(/^urn:li:data/, "");
}

const differs = (part) => part.change !== "same" || part.wrong;
const stateOf = ({ change, accepted }) => (change === "same" ? "same" : `${change} ${accepted ? "accepted" : "unlisted"}`);
const classOf = (part) => stateOf(part) + (part.wrong ? " wrong" : "");

function inWords({ change, accepted, wrong }) {
  return [change !== "same" && `${change}${accepted ? ", as is accepted" : ""}`, wrong && "wrong"].filter(Boolean).join("; ");
}

function labels({ names, change, wrong }) {
  const short = names.map(shortName);
  // A job of a renamed flow keeps its own name.
  const told = short[0] === short[1] ? names.map((urn) => urn.replace(/urn:li:data(Job|Flow):/g, "")) : short;
  const lines = told.map((name, at) => SIGNS[change][at] + (name.length > MAX_LABEL ? `${name.slice(0, 16)}…${name.slice(17 - MAX_LABEL)}` : name));
  return wrong ? [...lines, "✗ wrong"] : lines;
}

function arrow(edge, points, title) {
  const [last, end] = points.slice(-2);
  const bends = points.slice(1, -1).map((point, at, inner) => {
    const next = inner[at + 1], to = next ? { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 } : end;
    return `Q${point.x} ${point.y} ${to.x} ${to.y}`;
  });
  const degrees = Math.atan2(end.y - last.y, end.x - last.x) * 180 / Math.PI;
  const middle = points[points.length >> 1];
  return svg("g", { class: `edge ${classOf(edge)}` },
    svg("title", {}, title),
    svg("path", { class: "line", d: `M${points[0].x} ${points[0].y}${bends.join("")}L${end.x} ${end.y}` }),
    svg("path", { class: "head", d: "M-8 -4L0 0L-8 4z", transform: `translate(${end.x} ${end.y}) rotate(${degrees})` }),
    edge.wrong && svg("text", { x: middle.x - 4, y: middle.y - 5 }, "✗"));
}

function box(node, { x, y, width, height, lines }) {
  const isDataset = node.names[0].startsWith("urn:li:dataset:");
  return svg("g", { class: `node ${classOf(node)}`, transform: `translate(${x - width / 2} ${y - height / 2})` },
    svg("title", {}, [...node.names, inWords(node)].join("\n").trim()),
    svg("rect", { width, height, rx: isDataset ? 2 : 13 }),
    lines.map((line, at) => svg("text", { x: PADDING, y: LINE * (at + 1) }, line)));
}

const endsInWords = (nodes, { ends }) => ends.map((at) => shortName(nodes[at].names.at(-1))).join(" → ");

function drawing(nodes, shown, edges) {
  const graph = new dagre.graphlib.Graph()
    .setGraph({ rankdir: "LR", nodesep: 14, ranksep: 60, edgesep: 8, marginx: 8, marginy: 12 })
    .setDefaultEdgeLabel(() => ({}));
  for (const at of shown) {
    const lines = labels(nodes[at]), longest = Math.max(...lines.map((line) => line.length));
    graph.setNode(`${at}`, { lines, width: longest * LETTER + 2 * PADDING, height: LINE * lines.length + PADDING });
  }
  for (const { ends } of edges) graph.setEdge(...ends.map(String));
  dagre.layout(graph);
  const { width, height } = graph.graph();
  // What differs is drawn last, and so lies on top.
  const arrows = edges.toSorted((a, b) => differs(a) - differs(b)).map((edge) =>
    arrow(edge, graph.edge(...edge.ends.map(String)).points, `${endsInWords(nodes, edge)} ${inWords(edge)}`));
  const element = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The lineage. The list below has it in words." },
    arrows, shown.map((at) => box(nodes[at], graph.node(`${at}`))));
  // It shrinks to fit while it can still be read, and beyond that it scrolls.
  element.style.width = `clamp(${width * SMALLEST_SCALE}px, 100%, ${width}px)`;
  return element;
}

function scrollToDifference(frame) {
  const first = frame.querySelector(".node.unlisted") ?? frame.querySelector(".unlisted, .wrong, .accepted");
  if (!first) return;
  const [inner, outer] = [first, frame].map((element) => element.getBoundingClientRect());
  const beyond = (start, size) => inner[start] + inner[size] / 2 - outer[start] - outer[size] / 2;
  frame.scrollBy(beyond("x", "width"), beyond("y", "height"));
}

function tally(parts, noun) {
  const kinds = [...groupBy(parts.filter(differs), inWords)].map(([words, alike]) => `${number(alike.length)} ${words}`);
  return count(parts.length, noun) + (kinds.length ? ` (${kinds.join(" · ")})` : "");
}

function lineage({ nodes, edges }) {
  if (!nodes.length) return h("p", { class: "soft" }, "No lineage.");
  const changed = edges.filter((edge) => differs(edge) || edge.ends.some((at) => differs(nodes[at])));
  const frame = h("div");
  const draw = (isWhole) => {
    const wanted = isWhole ? edges : changed, drawn = wanted.slice(0, MAX_DRAWN_EDGES);
    const ends = new Set(drawn.flatMap((edge) => edge.ends)), linked = new Set(wanted.flatMap((edge) => edge.ends));
    const alone = [...nodes.keys()].filter((at) => !linked.has(at) && (isWhole || differs(nodes[at])));
    const isCut = wanted.length > MAX_DRAWN_EDGES || alone.length > MAX_DRAWN_EDGES;
    refill(frame, isCut && h("p", { class: "warn" }, "It is too large to draw whole. The list below has all of it."),
      scrolling("Lineage", drawing(nodes, [...ends, ...alone.slice(0, MAX_DRAWN_EDGES)], drawn)));
    requestAnimationFrame(() => scrollToDifference(frame.lastChild));
  };
  const anyDiffers = changed.length > 0 || nodes.some(differs), startsWhole = !anyDiffers || edges.length <= 40;
  const only = h("input", { type: "checkbox", onchange: () => draw(!only.checked) });
  only.checked = !startsWhole;
  const overview = h("input", { type: "checkbox", onchange: () => frame.classList.toggle("overview", overview.checked) });
  draw(startsWhole);
  const rows = () => [
    ...nodes.filter(differs).map((node) => [node.names.map((urn) => h("div", {}, code(urn))), inWords(node)]),
    ...edges.toSorted((a, b) => differs(b) - differs(a)).map((edge) => [endsInWords(nodes, edge), inWords(edge)]),
  ];
  return [
    h("p", {}, `${tally(nodes, "node")} and ${tally(edges, "edge")}. `, soft("Jobs are round.")),
    anyDiffers && h("p", { class: "legend" },
      tag("bad", "not accepted"), tag("known", "accepted"), tag("warn", "✗ wrong, by the case's truth"),
      soft("+ thick: added. − dashed: removed. Both: renamed.")),
    h("p", { class: "legend" }, anyDiffers && h("label", {}, only, " Only what differs"), h("label", {}, overview, " Shrink to fit")),
    frame,
    folded("As a list", () => paged(rows(), 100, (some) => table(["Entity or edge", "Difference"], some))),
  ];
}
