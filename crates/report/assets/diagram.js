const BOX = { padding: 12, lineHeight: 16, gapX: 64, gapY: 56, margin: 8, loop: 24 };

/** A UML class diagram. The first box is the anchor. */
function classDiagram({ boxes, arrows }, label) {
  const cells = placeOnGrid(boxes.length, arrows);
  const frames = boxes.map(measureBox);
  const margin = BOX.margin + (arrows.some((arrow) => arrow.from === arrow.to) ? BOX.loop : 0);
  const width = spread(frames, cells, "x", "width", BOX.gapX, BOX.margin) + margin;
  const height = spread(frames, cells, "y", "height", BOX.gapY, margin) + BOX.margin;
  const description = `${label}: ${boxes.map((box) => `${box.name} as ${box.roles.join(" and ")}`).join(", ")}`;
  const drawing = svg("svg",
    { class: "uml", role: "img", "aria-label": description, width, height, viewBox: `0 0 ${width} ${height}` },
    arrows.map((arrow) => drawArrow(arrow, arrows, frames)),
    boxes.map((box, index) => drawBox(box, frames[index], index === 0)));
  // It shrinks to fit, and scrolls where that would make it unreadable.
  drawing.style.minWidth = `${0.5 * width}px`;
  return drawing;
}

function measureBox(box) {
  const head = [
    { text: box.roles.join(", "), style: "role", font: "500 11px" },
    box.stereotype && { text: `«${box.stereotype}»`, style: "faint stereotype", font: "11px" },
    { text: box.name, style: box.is_group ? "faint" : "strong name", font: "620 13px" },
  ].filter(Boolean);
  const members = box.members.map((text) => ({ text, style: "member", font: "11px" }));
  const lines = [...head, ...members];
  for (const line of lines) line.text = shorten(line.text, 44);
  const widest = Math.max(...lines.map((line) => textWidth(line.text, line.font, line.style === "member")));
  const heightOf = (part) => (part.length ? part.length * BOX.lineHeight + 14 : 0);
  const headHeight = heightOf(head);
  return { head, members, headHeight, width: Math.max(96, widest + 2 * BOX.padding), height: headHeight + heightOf(members) };
}

/** Centres each frame on its column or row along `axis`, and returns where the last one ends. */
function spread(frames, cells, axis, size, gap, start) {
  let edge = start;
  for (const track of [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b)) {
    const onTrack = frames.filter((_, index) => cells[index][axis] === track);
    const extent = Math.max(...onTrack.map((frame) => frame[size]));
    for (const frame of onTrack) frame[axis] = edge + extent / 2;
    edge += extent + gap;
  }
  return edge - gap;
}

function drawBox(box, { x, y, width, height, head, headHeight, members }, isAnchor) {
  const baseline = (index) => 19 + index * BOX.lineHeight;
  const outline = (offset) => svg("rect", { x: offset, y: offset, width, height, rx: 6 });
  return svg("g", { class: isAnchor ? "type anchor" : "type", transform: `translate(${x - width / 2} ${y - height / 2})` },
    svg("title", {}, box.name),
    box.is_group && outline(4),
    outline(0),
    members.length > 0 && svg("path", { d: `M0 ${headHeight}H${width}` }),
    head.map((line, index) => svg("text", { class: line.style, x: width / 2, y: baseline(index), "text-anchor": "middle" }, line.text)),
    members.map((line, index) => svg("text", { class: line.style, x: BOX.padding, y: headHeight + baseline(index) }, line.text)));
}

function drawArrow(arrow, arrows, frames) {
  const route = arrow.from === arrow.to ? loop(frames[arrow.from]) : straight(arrow, arrows, frames);
  const [start, afterStart, beforeEnd, end] = [route[0], route[1], route.at(-2), route.at(-1)];
  // Draws `shape`, which points along the x axis at the origin, at `tip`.
  const pointing = (from, tip, shape, style) => {
    const degrees = (Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI;
    return svg("path", { class: style, d: shape, transform: `translate(${tip.x} ${tip.y}) rotate(${degrees})` });
  };
  const caption = { creates: "creates", calls: "calls", "holds-many": "*" }[arrow.kind];
  const along = caption === "*" ? 1 - 20 / Math.hypot(end.x - beforeEnd.x, end.y - beforeEnd.y) : 0.42;
  const at = { x: beforeEnd.x + along * (end.x - beforeEnd.x), y: beforeEnd.y + along * (end.y - beforeEnd.y) };
  const captionWidth = caption && textWidth(caption, "10px") + 6;
  return svg("g", { class: `arrow ${arrow.kind}` },
    svg("path", { class: "shaft", d: `M${route.map((point) => `${point.x} ${point.y}`).join("L")}` }),
    isInheritance(arrow) ? pointing(beforeEnd, end, "M0 0L-12 7V-7Z", "hollow") : pointing(beforeEnd, end, "M-8 5L0 0L-8 -5", "open"),
    arrow.kind === "holds-many" && pointing(afterStart, start, "M0 0L-7 5L-14 0L-7 -5Z", "hollow"),
    caption && svg("rect", { x: at.x - captionWidth / 2, y: at.y - 6, width: captionWidth, height: 12 }),
    caption && svg("text", { class: "faint", x: at.x, y: at.y + (caption === "*" ? 5 : 3), "text-anchor": "middle" }, caption));
}

/** Around the top right corner. */
function loop({ x, y, width, height }) {
  const [right, top, size] = [x + width / 2, y - height / 2, BOX.loop];
  const corners = [[-size, 0], [-size, -size], [size, -size], [size, 14], [0, 14]];
  return corners.map(([dx, dy]) => ({ x: right + dx, y: top + dy }));
}

/** From border to border. Arrows between the same two boxes run side by side. */
function straight(arrow, arrows, frames) {
  const [from, to] = [frames[arrow.from], frames[arrow.to]];
  const joins = (other, a, b) => other.from === a && other.to === b;
  const bundle = arrows.filter((other) => joins(other, arrow.from, arrow.to) || joins(other, arrow.to, arrow.from));
  const shift = (bundle.indexOf(arrow) - (bundle.length - 1) / 2) * 22 * Math.sign(arrow.to - arrow.from);
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const direction = { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
  const offset = { x: -direction.y * shift, y: direction.x * shift };
  const border = (frame, sign) => {
    const reach = (axis, size) => (frame[size] / 2 - offset[axis] * Math.sign(sign * direction[axis])) / Math.abs(direction[axis]);
    const distance = sign * Math.min(reach("x", "width"), reach("y", "height"));
    return { x: frame.x + offset.x + distance * direction.x, y: frame.y + offset.y + distance * direction.y };
  };
  return [border(from, 1), border(to, -1)];
}
