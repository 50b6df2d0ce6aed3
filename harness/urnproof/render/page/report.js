// The report of a run. It answers in turn: did it pass, on how much, what broke, and who is right how often.
const thisRun = data.runs.at(-1);
const dateOf = ({ started }) => started.replace("T", " ").replace(/:\d\d\+00:00$/, " UTC");
const NOT_RECORDED = "not recorded";

function scope() {
  const { selections, commits } = thisRun, listed = () => selections.map((words) => h("div", {}, code(words)));
  return facts([
    ["Selected", selections.length > 2 ? folded(count(selections.length, "selection"), listed) : selections.length ? listed() : soft(NOT_RECORDED)],
    ["Ran", data.share],
    ["Compared", coverage(data.coverage)],
    ["Started", dateOf(thisRun) || soft(NOT_RECORDED)],
    ["Commit", commits.length ? code(commits.join(", ")) : soft(NOT_RECORDED)],
  ]);
}

function gates() {
  const card = ({ emitter, passed: isPassed, said: [closing, ...objections], builds, command }) => {
    const [style, word] = isPassed === null ? ["warn", "? not decided"] : isPassed ? ["good", "✓ passed"] : ["bad", "✗ refused"];
    return h("div", { class: "card" },
      h("h3", {}, emitter.join(" with "), " ", tag(style, word)),
      h("p", {}, closing),
      objections.length > 0 && paged(objections, 3, bullets),
      paged(builds, 3, (some) => some.map((build) => h("div", { class: "soft" }, code(build)))),
      folded("The command", () => copyable(command)));
  };
  return data.gates.length > 0 && section("The release gate", h("div", { class: "cards" }, data.gates.map(card)));
}

function cause({ verdict, advisory, why, results: hit }) {
  const link = ([, name, at]) => (at === null ? name : h("button", { class: "link", onclick: () => openResult(results[at]) }, caseName(results[at])));
  const byCell = groupBy(hit, ([cell]) => cell), isFixed = passed({ verdict });
  return h("div", { class: "card" },
    h("p", { class: "legend" }, isFixed ? tag("good", "✓ passes now") : answer({ verdict, advisory }),
      soft(`${count(hit.length, "result")} in ${count(byCell.size, "cell")}`)),
    !isFixed && paged(why, 5, (some) => some.map((text) => h("p", { class: "why" }, text))),
    paged(hit, 6, (some) => facts([...groupBy(some, ([cell]) => cell)].map(([cell, own]) =>
      [cell, h("div", { class: "legend" }, own.map((entry) => h("span", {}, link(entry))))]))));
}

function share([part, whole]) {
  if (!whole) return soft("none to judge");
  const percent = Math.floor(100 * part / whole);
  return [h("meter", { value: part, max: whole, "aria-hidden": true }), ` ${percent}% `, soft(`${number(part)} of ${number(whole)}`)];
}

function scoreboard() {
  const showWrong = (emitter) => {
    address.set({ view: "truth", only: "truth: wrong", emitter, stack: "", find: "" });
    document.getElementById("only").focus({ preventScroll: true });
    document.getElementById("results").scrollIntoView();
  };
  const row = ({ family, emitter, right, parity, passed: passing }) => [
    [h("b", {}, emitter), ` on ${family}`], share(right), share(parity), share(passing),
    right[0] < right[1] ? h("button", { class: "link", onclick: () => showWrong(emitter) }, "Where it is wrong") : "",
  ];
  return thisRun.scores.length > 0 && section("How often each plugin is right",
    h("p", { class: "soft" }, "On the stacks and cases that all of them ran. Right: it stores just the edges that the case knows to be true. ",
      "At parity: it stores what official did. Passed: each difference is listed, with a reason."),
    table(["Plugin", "Right", "At parity", "Passed", "See"], thisRun.scores.map(row)),
    data.runs.length > 2 && trend());
}

function trend() {
  const nameOf = ({ emitter, family }) => `${emitter} on ${family}`;
  const plugins = [...new Set(data.runs.flatMap((run) => run.scores.map(nameOf)))];
  const row = (run) => [
    [dateOf(run) && h("div", {}, dateOf(run)), soft([run.name, ...run.commits].join(" · "))],
    tag(run.failed ? "bad" : "plain", `${number(run.failed)} of ${number(run.results)}`),
    ...plugins.map((name) => run.scores.find((score) => nameOf(score) === name)).map((score) => (score ? share(score.right) : soft("not run"))),
  ];
  return [h("h3", {}, "Trend"), table(["Run", "Failing", ...plugins.map((name) => `Right: ${name}`)], data.runs.map(row))];
}

function upgrades() {
  const rows = (some) => table(["Case", "Before", "After"], some.map(([name, ...urns]) => [name, ...marked(urns.map((urn) => urn || null))]));
  const one = ({ earlier, later, cases, failed, moves }) => folded(
    `${earlier} → ${later}: ${count(moves.length, "URN")} in ${count(cases, "case")}${failed ? `, and ${count(failed, "case")} did not run` : ""}`,
    () => paged(moves, 100, rows));
  const isStill = ({ failed, moves }) => !failed && !moves.length;
  const still = (steps) => steps.length > 0 &&
    h("p", { class: "soft" }, "No change: ", steps.map(({ earlier, later, cases }) => `${earlier} → ${later} (${count(cases, "case")})`).join(", "));
  const emitters = [...groupBy(data.upgrades, (upgrade) => upgrade.emitter)].map(([emitter, steps]) =>
    [h("h3", {}, emitter), steps.filter((upgrade) => !isStill(upgrade)).map(one), still(steps.filter(isStill))]);
  return emitters.length > 0 && fill(section("Which upgrade changes which URN", emitters), { id: "upgrades" }, []);
}

fill(main, {}, [
  banner(data.banner),
  scope(),
  data.problems.length > 0 && section("Problems in the suite", bullets(data.problems)),
  gates(),
  data.hasNews === false && h("p", {}, "Nothing is newly broken or fixed, and no earlier failure was left out."),
  data.sections.map(({ title, causes }) => section(title, paged(causes, 6, (some) => some.map(cause)))),
  scoreboard(),
  matrix(),
  upgrades(),
]);
resultDialog();
