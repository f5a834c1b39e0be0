function auditReport({ audit, audit_view: view }) {
  return [
    masthead("audit", "What makes this corpus easier than it looks?", `${audit.corpus.name}: ${view.size}`),
    html("main", { class: "stack" }, auditView(audit, view)),
  ];
}

const sentences = (list) => html("ul", { class: "sentences" }, list.map((sentence) => html("li", {}, prose(sentence))));

function auditView(audit, view) {
  const path = ({ directory, file }) => (directory ? `${directory}/${file}` : file);
  const labelled = (file) => html("div", { class: "bar" }, html("code", {}, path(file)), html("span", { class: "faint" }, file.label));
  const group = ({ files }) => [html("p", { class: "faint small" }, count(files.length, "file")), paged(html("div", {}), files, labelled, 8)];
  const pair = ({ first, second, similarity }) => [html("p", { class: "faint small" }, `Similarity ${similarity.toFixed(2)}`), [first, second].map(labelled)];
  const lists = [
    ["Groups of twins with conflicting labels", audit.twins.groups.filter((twins) => twins.has_conflicting_labels), group],
    ["Groups of twins with one label", audit.twins.groups.filter((twins) => !twins.has_conflicting_labels), group],
    ["Pairs of near twins", audit.near_twins, pair],
    ["Files that do not parse", audit.syntax_errors, ({ file, line, message }) => [html("code", {}, `${path(file)}:${line}`), ` ${message}`]],
    ["Rows without files", audit.rows_without_files, (row) => [`Line ${row.line}: `, html("code", {}, row.path)]],
    ["Files without rows", audit.files_without_rows, (file) => html("code", {}, file)],
  ];
  return [
    audit.findings.length > 0 && html("div", { class: "card" }, sentences(audit.findings)),
    html("div", { class: "card" }, table(view.label_words)),
    html("div", { class: "card" }, table(view.twins)),
    html("div", { class: "card lists" }, html("h3", {}, "The files behind the counts"), lists.map(fileList)),
  ];
}

function fileList([title, items, render]) {
  const heading = [title, html("span", { class: "tally number" }, number(items.length))];
  if (!items.length) return html("p", { class: "faint none" }, heading);
  const entries = paged(html("div", { class: "entries" }), items, (item) => html("div", { class: "entry", tabindex: -1 }, render(item)), 25);
  return html("details", {}, html("summary", {}, heading), entries);
}
