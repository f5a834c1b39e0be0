const JAVA_KEYWORDS = `abstract assert boolean break byte case catch char class continue default do double else enum
  extends false final finally float for if implements import instanceof int interface long native new null package
  private protected public record return short static super switch synchronized this throw throws transient true try
  var void volatile while`.split(/\s+/);
const JAVA_TOKEN = new RegExp([
  String.raw`(?<comment>//.*|/\*.*?(?:\*/|$)|^\s*\*.*)`,
  String.raw`(?<literal>"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?)`,
  String.raw`(?<keyword>\b(?:${JAVA_KEYWORDS.join("|")})\b)`,
].join("|"), "g");

/** Numbered lines of Java. An excerpt can start anywhere, so each line is coloured on its own. */
function javaListing(label, lines, first = 1, cited = null) {
  const row = (line, index) => html("span",
    { class: first + index === cited ? "line cited" : "line", "data-line": first + index }, coloured(line), "\n");
  return html("pre", { class: "code", role: "group", "aria-label": label, tabindex: 0 }, html("code", {}, lines.map(row)));
}

function coloured(line) {
  const pieces = [];
  let end = 0;
  for (const match of line.matchAll(JAVA_TOKEN)) {
    const kind = Object.keys(match.groups).find((group) => match.groups[group]);
    pieces.push(line.slice(end, match.index), html("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [pieces, line.slice(end)];
}
