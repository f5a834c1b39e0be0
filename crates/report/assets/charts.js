/**
 * A panel for each detector, with a bar and its interval for each level. Panels wrap to fit `width`.
 * `bars[detector][level]` is `{ score, tone }`, or the words that stand in for a missing score.
 */
function scoreChart({ detectors, levels, bars, width, pick }) {
  const [rowHeight, headHeight, axisHeight, gap, valueWidth] = [24, 28, 34, 16, 42];
  const labelWidth = Math.max(...levels.map((level) => textWidth(level, "12px"))) + 14;
  const fitting = Math.max(1, Math.floor((width - labelWidth + gap) / (190 + gap)));
  const bands = Math.ceil(detectors.length / fitting);
  const perBand = Math.ceil(detectors.length / bands);
  const panelWidth = Math.min(520, (width - labelWidth + gap) / perBand - gap);
  const plotHeight = levels.length * rowHeight;
  const bandHeight = headHeight + plotHeight + axisHeight;
  const x = (f1) => f1 * (panelWidth - valueWidth);
  const middle = (row) => headHeight + (row + 0.5) * rowHeight;

  const bar = (entry, row) => {
    const y = middle(row);
    if (!entry.score) return svg("text", { class: "faint absent", x: 4, y: y + 4 }, entry);
    const { detector, level, pooled: { f1 }, f1_interval: { low, high } } = entry.score;
    const summary = `${detector} at ${level}: F1 ${f1.toFixed(3)}, 95% interval ${low.toFixed(3)} to ${high.toFixed(3)}`;
    return svg("g", { class: "score", onclick: () => pick(entry.score) },
      svg("title", {}, summary),
      svg("rect", { class: "on-screen target", x: 0, y: y - rowHeight / 2, width: panelWidth, height: rowHeight }),
      svg("rect", { class: `value ${entry.tone}`, x: 0, y: y - 7, width: x(f1), height: 14, rx: 2 }),
      svg("path", { class: "whisker", d: `M${x(low)} ${y - 3}v6m0 -3H${x(high)}m0 -3v6` }),
      svg("text", { class: "number", x: x(Math.max(f1, high)) + 6, y: y + 4 }, f1.toFixed(3)));
  };
  const tick = (f1) => [
    svg("path", { class: "grid", d: `M${x(f1)} ${headHeight}v${plotHeight}` }),
    svg("text", { class: "faint tick", x: x(f1), y: headHeight + plotHeight + 14, "text-anchor": "middle" }, String(f1)),
  ];
  const panel = (detector, index) => {
    const [band, column] = [Math.floor(index / perBand), index % perBand];
    const levelLabel = (level, row) => svg("text", { x: -10, y: middle(row) + 4, "text-anchor": "end" }, level);
    return svg("g", { transform: `translate(${labelWidth + column * (panelWidth + gap)} ${band * bandHeight})` },
      svg("text", { class: "strong", y: 16 }, shorten(detector, 26)),
      column === 0 && levels.map(levelLabel),
      [0, 0.5, 1].map(tick),
      bars[index].map(bar));
  };
  const hasKey = levels.length > 1;
  const plotsWidth = labelWidth + perBand * (panelWidth + gap) - gap + 1;
  const size = { width: plotsWidth, height: bands * bandHeight + (hasKey ? 16 : -14) };
  return svg("svg", { class: "chart", role: "img", "aria-label": "Macro-F1 of each detector by level", ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    detectors.map(panel),
    hasKey && toneKey(plotsWidth > 440 ? labelWidth : 0, size.height - 4));
}

function toneKey(left, baseline) {
  let next = left;
  const keys = { plain: "original", good: "retains ≥ 90%", doubtful: "≥ 60%", bad: "< 60%" };
  return Object.entries(keys).map(([tone, text]) => {
    const x = next;
    next += textWidth(text, "12px") + 28;
    return [
      svg("rect", { class: `value ${tone}`, x, y: baseline - 9, width: 10, height: 10, rx: 2 }),
      svg("text", { class: "faint", x: x + 15, y: baseline }, text),
    ];
  });
}

/** True labels down, predicted ones across, shaded by their share of the row. The arrow keys move in it. */
function confusionChart(labels, matrix, current, pick) {
  const names = labels.map((label) => shorten(label, 24));
  const longest = Math.max(...names.map((name) => textWidth(name, "12px")));
  const side = innerWidth < 640 ? 23 : 32;
  const [left, top, extent] = [longest + 30, 0.72 * longest + 38, side * labels.length];
  const cells = new Map();
  const cursor = svg("rect", { class: "on-screen cursor", width: side - 1, height: side - 1, rx: 4 });
  const moveTo = ([truth, predicted]) => {
    cursor.setAttribute("transform", `translate(${left + predicted * side - 0.5} ${top + truth * side - 0.5})`);
    for (const [key, cell] of cells) cell.tabIndex = key === `${truth} ${predicted}` ? 0 : -1;
  };
  const choose = (position, byPointer) => {
    const cell = cells.get(position.join(" "));
    if (!cell) return;
    moveTo(position);
    cell.focus();
    pick(position, byPointer);
  };
  const cell = (files, truth, predicted, share) => {
    const onkeydown = (event) => {
      const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Enter: [0, 0], " ": [0, 0] }[event.key];
      if (!step) return;
      event.preventDefault();
      choose([truth + step[0], predicted + step[1]]);
    };
    const kind = files === 0 ? "none" : truth === predicted ? "good" : "bad";
    const description = `${labels[truth]} predicted as ${labels[predicted]}: ${count(files, "file")}`;
    const element = svg("g",
      { class: "cell", role: "button", transform: `translate(${left + predicted * side} ${top + truth * side})`, onkeydown, onclick: () => choose([truth, predicted], true) },
      svg("title", {}, description),
      svg("rect", { class: kind, width: side - 2, height: side - 2, rx: 3, "fill-opacity": files ? 0.1 + 0.45 * share ** 0.7 : 0.4 }),
      files > 0 && svg("text", { class: "number", x: side / 2 - 1, y: side / 2 + 3, "text-anchor": "middle" }, String(files)));
    cells.set(`${truth} ${predicted}`, element);
    return element;
  };
  const row = (counts, truth) => {
    const total = counts.reduce((sum, files) => sum + files, 0);
    return counts.map((files, predicted) => cell(files, truth, predicted, files / total));
  };
  const centre = (index) => index * side + side / 2 + 3;
  const size = { width: left + extent + 0.72 * textWidth(names.at(-1), "12px"), height: top + extent + 2 };
  const chart = svg("svg", { class: "chart matrix", role: "group", "aria-label": "Confusion matrix", ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    svg("text", { class: "faint", x: left + extent / 2, y: 12, "text-anchor": "middle" }, "Predicted label"),
    svg("text", { class: "faint", transform: `translate(12 ${top + extent / 2}) rotate(-90)`, "text-anchor": "middle" }, "True label"),
    names.map((name, index) => svg("text", { x: left - 8, y: top + centre(index), "text-anchor": "end" }, name)),
    names.map((name, index) => svg("text", { transform: `translate(${left + centre(index) - 3} ${top - 7}) rotate(-45)` }, name)),
    matrix.map(row),
    cursor);
  chart.style.minWidth = `${0.65 * size.width}px`;
  moveTo(current);
  return chart;
}
