"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");

// Strings among the children become text nodes, so nothing from a DAG is ever read as markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}
const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const section = (title, ...children) => h("section", {}, h("h2", {}, title), children);

function banner(text, state) {
  document.title = `urnproof: ${text}`;
  return h("h1", { class: state }, { good: "✓ ", warn: "? ", bad: "✗ " }[state], text);
}

function marked(parts) {
  if (!parts) return h("span", { class: "soft" }, "none");
  return h("code", {}, parts.map(([text, changed]) => (changed ? h("mark", {}, text) : text)));
}

function table(heading, rows) {
  return h("table", { class: "list" },
    h("thead", {}, h("tr", {}, heading.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell))))));
}

// How much was compared. A long table starts folded, so that it does not push the answer off the screen.
function coverage({ headline, columns, rows }) {
  const summary = h("b", {}, headline);
  return rows.length ? folded(summary, () => table(columns, rows), rows.length <= 8) : h("p", {}, summary);
}

// Its contents are made when it is first opened.
function folded(summary, make, open = false) {
  const element = h("details", {}, h("summary", {}, summary));
  const once = () => element.children.length === 1 && fill(element, {}, [make()]);
  element.addEventListener("toggle", once);
  if (open) { once(); element.open = true; }
  return element;
}

function shortName(urn) {
  const dataset = /^urn:li:dataset:\(urn:li:dataPlatform:([^,]*),(.*),([^,]*)\)$/s.exec(urn);
  if (dataset) return `${dataset[1]}: ${dataset[2]}${dataset[3] === "PROD" ? "" : ` (${dataset[3]})`}`;
  return /^urn:li:dataJob:\(.*\),(.*)\)$/s.exec(urn)?.[1] ?? urn;
}

const SIGNS = { same: "", added: "+ ", removed: "− " };
const MAX_DRAWN = 150;

// Upstream is on the left. Each node is one column to the right of all that lead to it.
function lineage({ nodes, edges: all }) {
  const edges = all.length > MAX_DRAWN ? all.filter((edge) => edge[2] !== "same").slice(0, MAX_DRAWN) : all;
  const used = [...new Set(edges.flatMap(([from, to]) => [from, to]))];
  if (!used.length) return h("p", { class: "soft" }, "No lineage.");
  const column = new Map(used.map((at) => [at, 0]));
  const visit = (at, depth, trail) => {
    for (const [from, to] of edges) {
      if (from !== at || trail.includes(to) || column.get(to) > depth) continue;
      column.set(to, depth + 1);
      visit(to, depth + 1, [...trail, to]);
    }
  };
  used.forEach((at) => visit(at, column.get(at), [at]));
  const boxes = new Map();
  let x = 2, height = 0;
  for (let at = 0; at <= Math.max(...column.values()); at++) {
    const members = used.filter((member) => column.get(member) === at).sort((a, b) => a - b);
    const labels = members.map((member) => {
      const name = shortName(nodes[member][0]);
      return SIGNS[nodes[member][1]] + (name.length > 46 ? `${name.slice(0, 16)}…${name.slice(-29)}` : name);
    });
    const width = Math.max(0, ...labels.map((label) => label.length)) * 7.6 + 20;
    members.forEach((member, row) => boxes.set(member, { x, y: row * 38 + 4, width, label: labels[row] }));
    height = Math.max(height, members.length * 38);
    x += width + 64;
  }
  const arrows = edges.map(([from, to, state]) => {
    const a = boxes.get(from), b = boxes.get(to);
    const [x1, y1, x2, y2] = [a.x + a.width, a.y + 13, b.x, b.y + 13];
    return svg("g", { class: state },
      svg("title", {}, `${state}: ${shortName(nodes[from][0])} → ${shortName(nodes[to][0])}`),
      svg("path", { d: `M${x1} ${y1}C${x1 + 36} ${y1} ${x2 - 36} ${y2} ${x2} ${y2}` }),
      svg("path", { d: `M${x2 - 7} ${y2 - 4}L${x2} ${y2}l-7 4` }));
  });
  const shapes = [...boxes].map(([at, box]) => svg("g", { class: nodes[at][1] },
    svg("title", {}, nodes[at][0]),
    svg("rect", { x: box.x, y: box.y, width: box.width, height: 26, rx: nodes[at][0].startsWith("urn:li:dataJob") ? 13 : 2 }),
    svg("text", { x: box.x + 10, y: box.y + 17 }, box.label)));
  const tally = (state) => all.filter((edge) => edge[2] === state).length;
  const words = `${count(all.length, "edge")}: ${tally("added")} added (thick), ${tally("removed")} removed (dashed).`;
  return [
    h("p", { class: "soft" }, words, " Jobs are round.", edges === all ? "" : ` Only ${edges.length} changed ones are drawn.`),
    h("div", { class: "scroll", tabindex: 0 }, svg("svg", { width: x - 60, height, role: "img", "aria-label": words }, arrows, shapes)),
  ];
}
