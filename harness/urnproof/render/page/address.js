// What the reader has chosen is kept in the address alone, so that a link, a reload and Back all show it.
const address = {
  watchers: [],
  get: (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? "",

  set(changes, { replace = false } = {}) {
    const values = new URLSearchParams(location.hash.slice(1));
    for (const [name, value] of Object.entries(changes)) value ? values.set(name, value) : values.delete(name);
    history[replace ? "replaceState" : "pushState"](null, "", `#${values}`);
    address.changed();
  },

  // Calls `show` with the values of these names: now, and whenever one of them changes.
  watch(names, show) {
    let shown;
    const watcher = () => {
      const values = Object.fromEntries(names.map((name) => [name, address.get(name)]));
      if (shown === (shown = JSON.stringify(values))) return;
      show(values);
    };
    address.watchers.push(watcher);
    watcher();
  },
  changed: () => address.watchers.forEach((watcher) => watcher()),
};
addEventListener("popstate", address.changed);

// `options` maps each value to its label. The empty value is the default.
function choice(label, name, options) {
  const select = h("select", { id: name, autocomplete: "off", onchange: () => address.set({ [name]: select.value }) },
    options.map(([value, text]) => h("option", { value }, text)));
  address.watch([name], ({ [name]: value }) => {
    // An address may name what this page does not have. The control then says so, and can be put right.
    if (![...select.options].some((option) => option.value === value)) select.append(h("option", { value }, value));
    select.value = value;
  });
  return h("label", {}, label, select);
}

function search(placeholder) {
  // Only the first letter makes a step in the history.
  const oninput = () => address.set({ find: input.value }, { replace: Boolean(address.get("find") && input.value) });
  const input = h("input", { id: "find", type: "search", autocomplete: "off", placeholder, oninput });
  address.watch(["find"], ({ find }) => input.value === find || (input.value = find));
  return h("label", { class: "wide" }, "Find", input);
}
