const LEVEL_MEANINGS = {
  original: "Nothing changes.",
  runnable: "The program's own names and comments go; it behaves as before.",
  paper: "Every name but the JDK's goes, and so do comments and the text of strings.",
  comments: "Only comments go.",
  strings: "Only the text of strings goes.",
  types: "Only the names of types and packages go.",
  members: "Only the names of fields and methods go.",
  locals: "Only the names of parameters and local variables go.",
  misleading: "Like paper, with names, comments and strings that suggest another label.",
  restructured: "Like paper, plus shuffled members, dead code and rewritten statements.",
  given: "The test set's files, as they are.",
};

function benchReport(data) {
  const { results } = data;
  const body = html("div", { class: "stack sections" });
  const showSplit = (index) => fill(body, splitView(data, results.splits[index], data.splits[index]));
  const splits = results.splits.map(({ split }) => split);
  if (splits.length) showSplit(0);

  const failures = data.failures.map((failure) => html("p", { class: "bad" }, failure));
  const picker = splits.length > 1 && dropDown("Split", splits, splits[0], (split) => showSplit(splits.indexOf(split)));
  const caveat = results.corpus.is_starter && "A model-written, model-labelled demonstration, and no accuracy claim.";
  return [
    masthead("bench", "How much of each score survives obfuscation?", `${results.corpus.name}: ${data.setting}`, caveat),
    html("main", { class: "stack" },
      failures.length > 0 && html("div", { class: "card failures" }, failures),
      picker && html("div", { class: "controls" }, picker),
      body,
      results.audit && html("section", { class: "stack section" },
        html("h2", {}, "What makes this corpus easier than it looks"), auditView(results.audit, data.audit_view))),
  ];
}

function splitView(data, split, view) {
  const { results } = data;
  const scoreOf = (detector, level) =>
    results.scores.find((score) => score.split === split.split && score.detector === detector && score.level === level);
  if (!results.scores.some((score) => score.split === split.split)) {
    return html("p", { class: "card empty" }, "No detector gave a result on this split.");
  }
  const depth = explorer(data, split, view);
  const verdict = (detector, index) => verdictCard(detector, view.headline_levels.map((level) => scoreOf(detector, level)), view.verdicts[index], depth.reveal);

  const isTestSet = view.headline_levels[0] === "given";
  const levels = isTestSet ? [{ level: "given", is_applicable: true }] : results.levels;
  const bars = results.detectors.map((detector) => levels.map(({ level, is_applicable }) => {
    const score = scoreOf(detector, level);
    if (score) return { score, tone: data.tones[results.scores.indexOf(score)] ?? "plain" };
    return is_applicable ? "no result" : "not applicable";
  }));
  const chart = html("div", { class: "scores" });
  const drawChart = () => fill(chart, scoreChart({
    detectors: results.detectors, levels: levels.map(({ level }) => level), bars, width: chart.clientWidth, pick: depth.reveal,
  }));
  let drawnWidth = 0;
  new ResizeObserver(() => {
    if (chart.clientWidth && chart.clientWidth !== drawnWidth) requestAnimationFrame(drawChart);
    drawnWidth = chart.clientWidth;
  }).observe(chart);

  const meaning = ({ level }) => [html("dt", {}, level), html("dd", { class: "faint" }, LEVEL_MEANINGS[level])];
  return [
    html("section", { class: "stack", "aria-label": "Scores" },
      html("div", { class: "verdicts" }, results.detectors.map(verdict)),
      html("div", { class: "card stack" },
        html("div", { class: "bar" },
          html("div", {},
            html("h2", {}, "Macro-F1 by level"),
            html("p", { class: "faint small" }, `Split ${split.split}: ${view.description}. Whiskers are 95% intervals.`)),
          saveSvgButton(`scores-${split.split}`, chart)),
        chart,
        html("div", {},
          html("details", { class: "fold" },
            html("summary", {}, "What each level changes"), html("dl", { class: "meanings" }, levels.map(meaning))),
          html("details", { class: "fold" },
            html("summary", {}, "The same as tables"), html("div", { class: "stack folded" }, view.overview.map(table))))),
      results.notes.length > 0 && html("div", { class: "faint" }, sentences(results.notes))),
    depth.element,
  ];
}

/** What one detector keeps of its score or, with nothing to compare, the score. */
function verdictCard(detector, scores, verdict, reveal) {
  const last = scores.at(-1);
  const name = html("span", { class: "clip strong", title: detector }, detector);
  if (!last) return html("div", { class: "card verdict" }, name, html("span", { class: "bad" }, "no result"));
  const f1 = (score) => score.pooled.f1.toFixed(3);
  const [figure, meaning, detail] = verdict
    ? [verdict.retained, "retained", `F1 ${f1(scores[0])} → ${f1(last)} at level ${last.level}`]
    : [f1(last), "F1", `95% interval ${last.f1_interval.low.toFixed(2)}–${last.f1_interval.high.toFixed(2)}`];
  return html("button", { class: "card verdict", onclick: () => reveal(last) },
    name,
    html("span", {}, html("span", { class: `figure number ${verdict?.tone ?? ""}` }, figure), html("span", { class: "faint" }, ` ${meaning}`)),
    html("span", { class: "faint small number" }, detail));
}
