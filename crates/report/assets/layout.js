const isInheritance = (arrow) => arrow.kind === "extends" || arrow.kind === "implements";

/**
 * A grid cell for each of a diagram's few boxes: supertypes above subtypes, short arrows, none through a box.
 * It is a local search from seeded starts, so an instance always looks the same.
 */
function placeOnGrid(boxCount, arrows) {
  const columns = Math.max(3, Math.ceil(Math.sqrt(boxCount)) + (boxCount > 6 ? 1 : 0));
  const rows = Math.max(4, Math.ceil(boxCount / columns) + 1);
  const links = arrows.filter((arrow) => arrow.from !== arrow.to);
  const cellAt = (slot) => ({ x: slot % columns, y: Math.floor(slot / columns) });
  let seed = 1;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

  let best = { cost: Infinity };
  for (let attempt = 0; attempt < 20; attempt++) {
    // The first `boxCount` cells are the boxes', and the rest are free.
    const cells = Array.from({ length: columns * rows }, (_, slot) => cellAt(slot));
    const swap = (a, b) => ([cells[a], cells[b]] = [cells[b], cells[a]]);
    cells.forEach((_, slot) => swap(slot, random(slot + 1)));
    let cost = layoutCost(cells, boxCount, links);
    for (let before = Infinity; cost < before;) {
      before = cost;
      for (let box = 0; box < boxCount; box++) {
        for (let slot = box + 1; slot < cells.length; slot++) {
          swap(box, slot);
          const swapped = layoutCost(cells, boxCount, links);
          if (swapped < cost) cost = swapped;
          else swap(box, slot);
        }
      }
    }
    if (cost < best.cost) best = { cost, cells: cells.slice(0, boxCount) };
  }
  return best.cells;
}

function layoutCost(cells, boxCount, links) {
  const boxes = cells.slice(0, boxCount);
  let cost = extentCost(boxes.map((box) => box.x), 1.5) + extentCost(boxes.map((box) => box.y), 1);
  links.forEach((link, index) => {
    const [from, to] = [cells[link.from], cells[link.to]];
    cost += 0.6 * ((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
    if (isInheritance(link)) cost += to.y < from.y ? 2 * (from.y - to.y - 1) : 20 + 5 * (to.y - from.y);
    else cost += (to.x < from.x ? 0.3 : 0) + (to.y === from.y ? 0 : 0.5);
    for (const box of boxes) if (box !== from && box !== to && passesThrough(from, to, box)) cost += 40;
    for (let other = 0; other < index; other++) {
      if (cross(from, to, cells[links[other].from], cells[links[other].to])) cost += 3;
    }
  });
  return cost;
}

/** An empty column or row is not drawn, so it must not count as room for an arrow. */
function extentCost(tracks, costPerTrack) {
  const [first, last] = [Math.min(...tracks), Math.max(...tracks)];
  let cost = costPerTrack * (last - first);
  for (let track = first; track < last; track++) if (!tracks.includes(track)) cost += 30;
  return cost;
}

const turn = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
const cross = (a, b, c, d) => turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;

function passesThrough(from, to, box) {
  if ((box.x - from.x) * (box.x - to.x) > 0 || (box.y - from.y) * (box.y - to.y) > 0) return false;
  // From its centre, a box reaches this share of a cell's height and width.
  const reach = 0.3 * Math.abs(to.x - from.x) + 0.38 * Math.abs(to.y - from.y);
  return Math.abs(turn(from, to, box)) < reach;
}
