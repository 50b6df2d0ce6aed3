"use strict";
// What every page is built from.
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
function refill(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const section = (title, ...children) => h("section", {}, h("h2", {}, title), children);
const soft = (...children) => h("span", { class: "soft" }, children);
const code = (...children) => h("code", {}, children);
const tag = (style, text) => h("span", { class: `tag ${style}` }, text);
const bullets = (items) => h("ul", {}, items.map((item) => h("li", {}, item)));
const scrolling = (label, child) => h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, child);

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

function banner([state, text]) {
  document.title = `urnproof: ${text}`;
  return h("h1", { class: state }, { good: "✓ ", warn: "? ", bad: "✗ " }[state], text);
}

// Pairs of a name and what it is. One with nothing to say is left out.
const facts = (pairs) => h("dl", { class: "facts" }, pairs.map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)]));

// On a narrow screen each row becomes a block, in which a cell is labelled with its heading.
function table(heading, rows) {
  return h("table", { class: "list" },
    h("thead", {}, h("tr", {}, heading.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, rows.map((row) =>
      h("tr", {}, row.map((cell, at) => h("td", { "data-heading": heading[at] }, h("div", {}, cell)))))));
}

// Its contents are made when it is first opened.
function folded(summary, make, open = false) {
  const element = h("details", {}, h("summary", {}, summary));
  const once = () => element.children.length === 1 && fill(element, {}, [make()]);
  element.addEventListener("toggle", once);
  if (open) once();
  element.open = open;
  return element;
}

// The first items, with a button for more. `make` turns some of them into elements.
function paged(items, first, make) {
  const element = h("div");
  const show = (most) => {
    const more = () => {
      show(most * 5);
      (element.querySelector(":scope > button") ?? element).focus({ preventScroll: true });
    };
    const left = items.length - most;
    refill(element, make(items.slice(0, most)), left > 0 && h("button", { class: "more", onclick: more }, `Show more (${number(left)} left)`));
  };
  show(first);
  return fill(element, { tabindex: -1 }, []);
}

// How much was compared, with the counts by operator folded under it.
function coverage({ headline, columns, rows }) {
  return rows.length ? folded(headline, () => table(columns, rows)) : headline;
}

function copyable(text) {
  const shown = h("pre", {}, text);
  const copy = async ({ currentTarget: button }) => {
    getSelection().selectAllChildren(shown);
    // A page that is served over plain HTTP may not use the clipboard.
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected";
  };
  return h("div", { class: "copyable" }, shown, h("button", { onclick: copy, "aria-live": "polite" }, "Copy"));
}

const MAX_MARKED_WORDS = 400;

// Two texts, with the words marked that are not in their longest common subsequence. An absent one is null.
function marked(texts) {
  const [before, after] = texts.map((text) => text?.match(/[\p{L}\p{N}]+|[^]/gu) ?? []);
  if (texts.includes(null) || Math.max(before.length, after.length) > MAX_MARKED_WORDS) {
    return texts.map((text) => (text === null ? soft("none") : code(text)));
  }
  const common = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  for (let a = 1; a <= before.length; a++) {
    for (let b = 1; b <= after.length; b++) {
      common[a][b] = before[a - 1] === after[b - 1] ? common[a - 1][b - 1] + 1 : Math.max(common[a - 1][b], common[a][b - 1]);
    }
  }
  const sides = [code(), code()];
  const mark = (side, word) => (side.firstChild?.nodeName === "MARK" ? side.firstChild : side.insertBefore(h("mark"), side.firstChild)).prepend(word);
  // From the end, as names mostly differ by what stands in front of them.
  for (let a = before.length, b = after.length; a || b;) {
    if (before[a - 1] === after[b - 1]) [before[--a], after[--b]].forEach((word, at) => sides[at].prepend(word));
    else if (!b || (a && common[a - 1][b] >= common[a][b - 1])) mark(sides[0], before[--a]);
    else mark(sides[1], after[--b]);
  }
  sides.forEach((side) => side.normalize());
  return sides;
}
