"use strict";

function start(report) {
  document.body.append(...report(JSON.parse(document.getElementById("data").textContent)));
}

/** An element. Strings among its children become text nodes, so no name is ever read as markup. */
function html(tag, attributes, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Lists are flattened; null and false are left out. */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
  return element;
}

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const shorten = (text, length) => ([...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text);

/** A sentence in which backticks mark code. */
const prose = (sentence) => sentence.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));

function masthead(command, title, ...lines) {
  document.title = `${title} · motifs ${command}`;
  const root = document.documentElement;
  const switchTheme = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  };
  const heading = [html("p", { class: "eyebrow" }, `Motifs ${command}`), html("h1", {}, title)];
  return html("header", { class: "masthead" },
    html("div", {}, heading, lines.map((line) => html("p", { class: "faint" }, line))),
    html("button", { onclick: switchTheme }, "Light / dark"));
}

/** Item `index` of a list that arrived in compressed bundles. */
async function unpack(list, index) {
  const open = (bundle) => {
    const bytes = Uint8Array.from(atob(bundle), (byte) => byte.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  };
  const bundle = Math.floor(index / list.per_bundle);
  list.opened ??= [];
  list.opened[bundle] ??= open(list.bundles[bundle]);
  return (await list.opened[bundle])[index % list.per_bundle];
}

/** Shows `items` in `container` a page at a time, so that thousands cost no more than a few. */
function paged(container, items, render, pageSize) {
  let shown = 0;
  const showPage = () => {
    const page = items.slice(shown, (shown += pageSize)).map(render);
    more.before(...page);
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown >= items.length) more.remove();
    return page[0];
  };
  const more = html("button", { class: "more", onclick: () => showPage().focus() });
  fill(container, more);
  showPage();
  return container;
}

/** A list of rows of which one is current. It is one tab stop, and the arrow keys move in it. */
function chooser(label, items, render, choose, current = items[0]) {
  const list = html("div", { class: "chooser", role: "group", "aria-label": label });
  const mark = (row, isCurrent) => {
    row.setAttribute("aria-current", isCurrent);
    row.tabIndex = isCurrent ? 0 : -1;
    return row;
  };
  const pick = (row, item, byPointer) => {
    list.querySelectorAll("[aria-current=true]").forEach((before) => mark(before, false));
    mark(row, true);
    choose(item, byPointer);
  };
  list.addEventListener("keydown", (event) => {
    const side = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
    const next = side && event.target[side];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  });
  const row = (item) => {
    const onclick = (event) => pick(event.currentTarget, item, event.detail > 0);
    return mark(html("button", { class: "row", onclick }, render(item)), item === current);
  };
  return paged(list, items, row, Math.max(100, items.indexOf(current) + 1));
}

function dropDown(label, options, current, choose) {
  const onchange = (event) => choose(options[event.target.selectedIndex]);
  const choices = options.map((option) => html("option", { selected: option === current ? "" : null }, option));
  return html("label", {}, label, html("select", { "aria-label": label, onchange }, choices));
}

function scroller(label, ...children) {
  return html("div", { class: "scroll", role: "group", "aria-label": label, tabindex: 0 }, children);
}

/** A table as the other formats have it, with buttons that copy those. */
function table({ caption, columns, rows, legend, exports = {} }) {
  const alignment = (index) => (columns[index].is_numeric ? "number" : "");
  const head = columns.map((column, index) => html("th", { class: alignment(index), scope: "col" }, column.title));
  const cell = ({ text, tone }, index) => html("td", { class: `${tone} ${alignment(index)}` }, text);
  const buttons = Object.entries(exports).map(([format, text]) => copyButton(`Copy ${format}`, text));
  return html("div", { class: "stack tight" },
    html("div", { class: "bar" }, html("h3", {}, caption), html("div", { class: "controls" }, buttons)),
    scroller(caption, html("table", {},
      html("thead", {}, html("tr", {}, head)),
      html("tbody", {}, rows.map((row) => html("tr", {}, row.map(cell)))))),
    legend ? html("p", { class: "faint small" }, prose(legend)) : null);
}

function copyButton(label, text) {
  const onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1500);
    } catch {
      // Browsers keep the clipboard from pages that are served without TLS.
      download("motifs.txt", "text/plain", text);
    }
  };
  const button = html("button", { onclick, "aria-live": "polite" }, label);
  return button;
}

function saveSvgButton(name, container) {
  const onclick = () => download(`${name}.svg`, "image/svg+xml", standalone(container.querySelector("svg")));
  return html("button", { onclick }, "Save SVG");
}

/** A drawing in its light colours, with its styles as attributes, which every SVG reader knows. */
function standalone(drawing) {
  const painting = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray"];
  const lettering = ["font-family", "font-size", "font-style", "font-weight", "text-anchor"];
  const copy = document.body.appendChild(drawing.cloneNode(true));
  copy.style.cssText = "color-scheme: light; color: var(--ink)";
  copy.querySelectorAll(".on-screen").forEach((element) => element.remove());
  for (const element of copy.querySelectorAll("*")) {
    const style = getComputedStyle(element);
    for (const name of element.tagName === "text" ? [...painting, ...lettering] : painting) {
      element.setAttribute(name, style.getPropertyValue(name));
    }
  }
  copy.remove();
  copy.removeAttribute("style");
  // XML, unlike HTML, has no way to hold these characters.
  return new XMLSerializer().serializeToString(copy).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const ruler = document.createElement("canvas").getContext("2d");

/** The width of `text` in pixels. `font` is a weight and a size; the family is the page's, or its `--mono`. */
function textWidth(text, font, isMono = false) {
  const style = getComputedStyle(document.body);
  ruler.font = `${font} ${isMono ? style.getPropertyValue("--mono") : style.fontFamily}`;
  return Math.ceil(ruler.measureText(text).width);
}
