/** One score in depth: its confusion matrix, the files in each cell, and the figures around it. */
function explorer(data, split, view) {
  const { results } = data;
  const scores = results.scores.filter((score) => score.split === split.split);
  const choices = (key) => [...new Set(scores.map((score) => score[key]))];
  const controls = html("div", { class: "controls" });
  const body = html("div", { class: "stack" });
  const heading = html("h2", { tabindex: -1 }, "Where the predictions go");
  const element = html("section", { class: "stack" }, html("div", { class: "bar" }, heading, controls), body);
  let current;

  function show(score) {
    current = score;
    const picker = (label, key) => dropDown(label, choices(key), score[key], (value) => {
      const wanted = { ...current, [key]: value };
      const exact = scores.find((other) => other.detector === wanted.detector && other.level === wanted.level);
      draw((current = exact ?? scores.find((other) => other[key] === value)));
    });
    fill(controls, picker("Detector", "detector"), picker("Level", "level"));
    draw(score);
  }

  function draw(score) {
    const files = html("div", { class: "card stack files" });
    const showCell = (cell, byPointer) => {
      fill(files, cellView(data, split, score, cell));
      const hiddenPart = files.getBoundingClientRect().top + 260 - innerHeight;
      if (byPointer && hiddenPart > 0) scrollBy(0, hiddenPart);
    };
    const firstCell = largestMistake(score.confusion);
    const matrix = scroller("Confusion matrix", confusionChart(results.labels, score.confusion, firstCell, showCell));
    matrix.removeAttribute("tabindex");
    const comparisons = view.comparisons[score.level];
    showCell(firstCell);
    fill(body,
      html("div", { class: "beside" },
        html("div", { class: "card stack tight" },
          html("div", { class: "bar" },
            html("h3", {}, `${score.detector} at level ${score.level}`),
            saveSvgButton(`confusion-${score.detector}-${score.split}-${score.level}`, matrix)),
          html("p", { class: "faint small" }, drift(score), "Choose a cell to see its files."),
          matrix),
        files,
        html("div", { class: "card" }, table(perLabel(score)))),
      html("div", { class: "card" }, table(view.details[results.detectors.indexOf(score.detector)])),
      comparisons && html("div", { class: "card" }, table(comparisons)));
  }

  show(scores.find((score) => score.level === view.headline_levels.at(-1)) ?? scores[0]);
  const reveal = (score) => {
    show(score);
    heading.focus({ preventScroll: true });
    element.scrollIntoView();
  };
  return { element, reveal };
}

/** The fullest cell off the diagonal or, without mistakes, on it. */
function largestMistake(matrix) {
  const cells = matrix.flatMap((row, truth) => row.map((files, predicted) => ({ files, position: [truth, predicted] })));
  const rank = ({ files, position: [truth, predicted] }) => (truth === predicted ? Math.min(files, 0.5) : files);
  return cells.reduce((best, cell) => (rank(cell) > rank(best) ? cell : best)).position;
}

function drift(score) {
  const targets = score.versus_original?.drift.slice(0, 3) ?? [];
  const list = targets.map(({ label, files }) => `${label} (${number(files)})`).join(", ");
  return list && `Changed predictions go to ${list}. `;
}

function perLabel(score) {
  const row = ({ label, files, precision, recall, f1 }) =>
    [label, number(files), ...[precision, recall, f1].map((value) => value.toFixed(2))].map((text) => ({ text, tone: "plain" }));
  const columns = ["Label", "Files", "Precision", "Recall", "F1"].map((title, index) => ({ title, is_numeric: index > 0 }));
  return { caption: "By label", columns, rows: score.per_label.map(row) };
}

function cellView(data, split, score, [truth, predicted]) {
  const { files, labels } = data.results;
  const inCell = split.tested.filter((file, index) => score.predicted[index] === predicted && files[file].label === labels[truth]);
  const heading = html("h3", { role: "status" }, `${labels[truth]} predicted as ${labels[predicted]}: ${count(inCell.length, "file")}`);
  if (!inCell.length) return heading;

  const atOriginal = data.results.scores.find((other) =>
    other.detector === score.detector && other.split === score.split && other.level === "original");
  const texts = html("div", { class: "texts" });
  let current;
  const open = async (file) => {
    current = file;
    const byLevel = await unpack(data.texts, file);
    if (file !== current) return;
    const side = (level) => {
      const answer = (level === score.level ? score : atOriginal)?.predicted[split.tested.indexOf(file)];
      const verdict = answer !== undefined && html("span", { class: answer === truth ? "good" : "bad" }, `predicted ${labels[answer]}`);
      return html("div", { class: "stack tight" },
        html("p", { class: "bar small" }, html("span", { class: "eyebrow" }, level), verdict),
        javaListing(`Text at level ${level}`, byLevel[level].trim().split(/\r\n?|\n/)));
    };
    const sides = [...new Set(["original", score.level])].filter((level) => level in byLevel);
    fill(texts, sides.length ? sides.map(side) : html("p", { class: "empty" }, "This report holds no source text."));
  };
  const row = (file) => html("span", { class: "clip" },
    html("span", { class: "clip" }, files[file].file), html("span", { class: "clip faint small" }, files[file].directory));
  open(inCell[0]);
  return [heading, html("div", { class: "file-browser" }, chooser("Files", inCell, row, open), texts)];
}
