// Rows about URNs, which can be searched, and grouped by their cause or by their pipeline.
// A group has a `part` of the page, a `title`, `advice`, `lines` to copy, two `columns` and `rows`.
// A column with no heading is not shown.
// If it `isPair`, the two texts of a row are spellings of one name.
// A row is two texts, its tasks and a note. A task is a pipeline and a name. `files` maps a pipeline to its file.
const FIRST_ROWS = 20, FIRST_GROUPS = 25, MOST_OPEN = 8;

function listing(groups, files) {
  const taskName = (task) => task.filter(Boolean).join(".");
  const entries = groups.flatMap((group) => group.rows.map(([first, second, tasks, note]) => ({
    group,
    texts: [first, second],
    tasks,
    note,
    searched: [first, second, note, ...tasks.flatMap((task) => [taskName(task), files.get(task[0])])].join("\n").toLowerCase(),
  })));
  const headings = new Map(groups.map((group) => [group, `${group.title}\n${group.advice}`.toLowerCase()]));

  const places = (tasks) => paged([...groupBy(tasks, ([pipeline]) => pipeline)], 3, (some) => some.map(([pipeline, own]) =>
    h("div", {}, paged(own, 3, (few) => few.map(taskName).join(", ")), soft(files.get(pipeline)))));

  function rows({ columns, isPair }, own) {
    const shown = columns.filter(Boolean), hasTasks = own.some(({ tasks }) => tasks.length);
    const cells = ({ texts, note }) => {
      const [first, ...rest] = isPair ? marked(texts.map((text) => text || null)) : shown.map((_, at) => code(texts[at]));
      return first ? [[first, note && h("div", {}, soft(note))], ...rest] : [];
    };
    return paged(own, FIRST_ROWS, (some) =>
      table([...shown, ...hasTasks ? [files.size ? "task and file" : "task"] : []], some.map((entry) => [...cells(entry), ...hasTasks ? [places(entry.tasks)] : []])));
  }

  const body = (group, own) => [group.advice && h("p", { class: "advice" }, group.advice), group.lines && copyable(group.lines), rows(group, own)];
  const partOf = (group, own) => own.length < group.rows.length && soft(` · ${number(own.length)} of them here`);
  const cards = (items, summary, make) => paged(items, FIRST_GROUPS, (some) => some.map((item, at) =>
    h("div", { class: "card" }, folded(h("h3", {}, summary(item)), () => make(item), at < MOST_OPEN))));
  const byGroup = (some) => [...groupBy(some, (entry) => entry.group)];

  const byCause = (found) => [...groupBy(found, ({ group }) => group.part)].map(([part, some]) =>
    section(part, cards(byGroup(some), ([group, own]) => [group.title, partOf(group, own)], (item) => body(...item))));

  function byPipeline(found) {
    const split = found.flatMap((entry) => (entry.tasks.length
      ? [...groupBy(entry.tasks, ([pipeline]) => pipeline)].map(([pipeline, tasks]) => ({ ...entry, pipeline, tasks }))
      : { ...entry, pipeline: "" }));
    const pipelines = [...groupBy(split, (entry) => entry.pipeline)].sort(([, a], [, b]) => b.length - a.length);
    return section("By DAG or job", cards(pipelines,
      ([name, own]) => [name || "Of no one task", " ", soft([files.get(name), count(own.length, "row")].filter(Boolean).join(" · "))],
      ([, some]) => byGroup(some).map(([group, own]) => [h("h4", {}, group.title, partOf(group, own)), body(group, own)])));
  }

  const controls = h("div", { class: "filters" },
    choice("Group by", "by", [["", "cause"], ["pipeline", "DAG or job"]]), search("a URN, DAG, task, file or cause"));
  const status = h("p", { class: "soft", role: "status" }), shown = h("div");
  address.watch(["by", "find"], ({ by, find }) => {
    const wanted = find.trim().toLowerCase();
    const found = entries.filter((entry) => entry.searched.includes(wanted) || headings.get(entry.group).includes(wanted));
    refill(status, `${number(found.length)} of ${count(entries.length, "row")}.`);
    refill(shown, by === "pipeline" ? byPipeline(found) : byCause(found));
  });
  return entries.length > 0 && [controls, status, shown];
}

// The commands of `datahub migrate`, dry runs first.
function mending({ commands, notes }) {
  return notes.length > 0 && section("To mend the catalog",
    commands.length > 0 && h("p", {}, "Run these in their order."), commands.map(copyable), notes.map((note) => h("p", { class: "soft" }, note)));
}
