/** One instance: its diagram, its evidence in the source, and every participant. */
function instanceView(instance, intent, { diagram, mermaid, evidence, excerpts, roles }) {
  const figure = scroller("Class diagram", classDiagram(diagram, instance.pattern));
  figure.classList.add("figure");
  return [
    html("div", { class: "bar top" },
      html("div", {},
        html("p", { class: "eyebrow" }, `${instance.pattern} · confidence ${instance.confidence.toFixed(2)}`),
        html("h2", {}, instance.package && html("span", { class: "faint package" }, `${instance.package}.`), instance.name),
        html("p", { class: "faint" }, intent)),
      html("div", { class: "controls" },
        copyButton("Copy Mermaid", mermaid),
        saveSvgButton(`${instance.pattern}-${instance.name}`, figure))),
    figure,
    html("h3", { class: "eyebrow" }, "Evidence"),
    html("ol", { class: "evidence stack" }, evidence.map((item, index) => evidenceView(item, excerpts[index]))),
    html("h3", { class: "eyebrow" }, "Participants"),
    html("dl", { class: "roles" }, [...Map.groupBy(roles, (player) => player.role)].map(roleView)),
  ];
}

const place = ({ file, line }) => (line == null ? file : `${file}:${line}`);

function evidenceView(evidence, excerpt) {
  const where = evidence.file && evidence.line ? place(evidence) : evidence.member;
  return html("li", { class: "stack tight" },
    html("div", { class: "bar" }, html("p", {}, evidence.text), html("code", { class: "faint" }, where)),
    excerpt?.lines.length > 0 && javaListing(where, dedent(excerpt.lines), excerpt.first, evidence.line));
}

function dedent(lines) {
  const spaced = lines.map((line) => line.replace(/^\s+/, (indent) => indent.replaceAll("\t", "    ")));
  const indent = Math.min(...spaced.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return spaced.map((line) => line.slice(indent));
}

function roleView([role, players]) {
  const player = (one) => html("div", { class: "player" }, html("span", {}, one.type), one.file && html("code", { class: "faint" }, place(one)));
  return [html("dt", { class: "faint" }, role), paged(html("dd", {}), players, player, 12)];
}
