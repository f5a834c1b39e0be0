function detectReport(data) {
  const { instances, summary } = data;
  instances.forEach((instance, index) => {
    instance.index = index;
    instance.words = `${instance.pattern} ${instance.types}`.toLowerCase();
  });
  const filter = { words: [], confidence: 0, pattern: null, package: null };
  let current = instances.find((instance) => link(instance) === location.hash);

  const status = html("p", { class: "faint small status", role: "status" });
  const list = html("div", { class: "list" });
  const detail = html("article", { class: "card stack detail", "aria-label": "Instance" });
  const shared = sharedPackagePrefix(instances);
  const facets = [
    facet("Patterns", "pattern", instances, (name) => name),
    facet("Packages", "package", instances, (name) => (name ? name.replace(shared, shared && "…") : "(default package)")),
  ];

  function passes(instance, ignored) {
    return instance.confidence >= filter.confidence
      && facets.every(({ key }) => key === ignored || filter[key] === null || instance[key] === filter[key])
      && filter.words.every((word) => instance.words.includes(word));
  }

  function narrow(change) {
    Object.assign(filter, change);
    const shown = instances.filter((instance) => passes(instance));
    for (const { key, show } of facets) show(instances.filter((instance) => passes(instance, key)), filter[key], narrow);
    status.textContent = `${shown.length < instances.length ? `${number(shown.length)} of ` : ""}${count(instances.length, "instance")}`;
    const chosen = shown.includes(current) ? current : shown[0];
    fill(list, chooser("Instances", shown, instanceRow, choose, chosen));
    if (chosen !== current || !detail.hasChildNodes()) open(chosen);
  }

  async function choose(instance, byPointer) {
    history.replaceState(null, "", link(instance));
    await open(instance);
    // On a narrow screen the instance is below the list.
    if (byPointer && detail.offsetTop > list.offsetTop) detail.scrollIntoView();
  }

  async function open(instance) {
    current = instance;
    if (!instance) return fill(detail, html("p", { class: "empty" }, "No instance matches these filters."));
    const details = await unpack(data.details, instance.index);
    if (instance === current) fill(detail, instanceView(instance, data.intents[instance.pattern], details)).scrollTop = 0;
  }

  const patterns = new Set(instances.map((instance) => instance.pattern));
  const found = instances.length ? `${count(instances.length, "instance")} of ${count(patterns.size, "pattern")}` : "No patterns";
  const header = masthead("detect", `Patterns in ${data.title}`, `${found} in ${data.searched}`);
  if (data.omissions.length) header.firstChild.append(omissionsView(data.omissions, summary.problems));
  if (!instances.length) return [header, html("main", { class: "card empty" }, "Nothing here plays a role in a pattern.")];

  narrow({});
  const overview = html("nav", { class: "stack overview", "aria-label": "Overview" }, facets.map(({ element }) => element));
  const results = html("section", { class: "card results", "aria-label": "Results" }, filterControls(instances, narrow), status, list);
  return [header, html("main", { class: "browser" }, overview, results, detail)];
}

const link = (instance) => `#${instance.pattern}/${encodeURIComponent(instance.anchor)}`;

/** The leading names that every package has, which say nothing in a list of them. */
function sharedPackagePrefix(instances) {
  const packages = [...new Set(instances.map((instance) => instance.package))];
  let prefix = packages.length > 1 ? packages[0] : "";
  do prefix = prefix.replace(/[^.]*\.?$/, "");
  while (!packages.every((name) => name.startsWith(prefix)));
  return prefix;
}

function instanceRow(instance) {
  return [
    html("span", { class: "clip" },
      html("span", { class: "clip strong", title: instance.anchor }, instance.name),
      html("span", { class: "clip faint small" }, instance.pattern, instance.package && ` · ${instance.package}`)),
    html("span", { class: "faint small number" }, instance.confidence.toFixed(2)),
  ];
}

function filterControls(instances, narrow) {
  const search = html("input", {
    type: "search", placeholder: "Search types and patterns  ( / )", "aria-label": "Search types and patterns",
    oninput: () => narrow({ words: search.value.toLowerCase().split(/\s+/) }),
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  const lowest = Math.floor(instances.at(-1).confidence * 20) / 20;
  const threshold = html("span", { class: "number" }, lowest.toFixed(2));
  const slider = html("input", {
    type: "range", min: lowest, max: 1, step: 0.05, value: lowest, "aria-label": "Least confidence",
    oninput: () => {
      threshold.textContent = slider.valueAsNumber.toFixed(2);
      narrow({ confidence: slider.valueAsNumber });
    },
  });
  return html("div", { class: "stack tight filters" }, search, html("label", { class: "faint small" }, "Confidence", slider, threshold));
}

/** A bar for each value of `key`, which filters by it when pressed. */
function facet(title, key, instances, nameOf) {
  const tally = (some) => Map.groupBy(some, (instance) => instance[key]);
  const order = [...tally(instances)].sort((a, b) => b[1].length - a[1].length).map(([value]) => value);
  const rows = html("div", {});
  const isWide = matchMedia("(min-width: 1100px)").matches;
  const element = html("details", { class: "facet", open: isWide ? "" : null }, html("summary", { class: "eyebrow" }, title), rows);

  function show(candidates, chosen, narrow) {
    const groups = tally(candidates);
    const size = (value) => groups.get(value)?.length ?? 0;
    const values = order.filter((value) => size(value) > 0 || value === chosen);
    const largest = Math.max(1, ...values.map(size));
    const row = (value, index) => {
      const onclick = () => {
        narrow({ [key]: value === chosen ? null : value });
        rows.children[index]?.focus();
      };
      const button = html("button", { class: "row", title: value, "aria-pressed": value === chosen, onclick },
        html("span", { class: "clip" }, nameOf(value)), html("span", { class: "faint small number" }, number(size(value))));
      button.style.setProperty("--share", size(value) / largest);
      return button;
    };
    let index = 0;
    paged(rows, values, (value) => row(value, index++), Math.max(25, values.indexOf(chosen) + 1));
  }
  return { key, element, show };
}

function omissionsView(omissions, problems) {
  const text = omissions.join(" · ");
  if (!problems.length) return html("p", { class: "faint small" }, text);
  const problem = (one) => html("p", {}, html("code", {}, place(one)), ` ${one.message}`);
  return html("details", { class: "faint small" }, html("summary", {}, text), paged(html("div", { class: "problems" }), problems, problem, 50));
}
