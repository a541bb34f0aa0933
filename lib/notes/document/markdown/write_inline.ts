import { SOFT_BREAK, type Span } from "../model.ts";
import { merged, runsOf, textOf, without } from "../spans.ts";
import { escapeTarget, joinAllEscaped, joinEscaped, type Token } from "./escape.ts";
import { readInline } from "./read_inline.ts";
import { ATTACHMENT_SCHEME, AUTOLINK, flanking } from "./syntax.ts";

interface Emphasis {
  tag: string;
  marker?: string;
  isOn(span: Span): boolean | undefined;
}

// Of those that reach equally far, the earlier goes outside.
const EMPHASES: Emphasis[] = [
  { tag: "mark", isOn: (span) => span.highlight },
  { tag: "u", isOn: (span) => span.underline },
  { tag: "sup", isOn: (span) => span.baseline === "super" },
  { tag: "sub", isOn: (span) => span.baseline === "sub" },
  { tag: "b", marker: "**", isOn: (span) => span.bold },
  { tag: "i", marker: "*", isOn: (span) => span.italic },
  { tag: "s", marker: "~~", isOn: (span) => span.strike },
];
const WHOLE_AUTOLINK = new RegExp(`^${AUTOLINK.source}$`);

/** What emphasis goes round whole: words, white space, code, an embed or a link. */
interface Piece {
  emphases: Emphasis[];
  blank?: boolean;
  tokens: Token[];
}

/** The Markdown of one line's spans: the plainest form that our reader takes as it is meant. */
export function writeInline(spans: readonly Span[]): string {
  const tokens = inlineTokens(spans);
  const usual = joinEscaped(tokens);
  if (!/[*~$\\]/.test(usual)) return usual;
  const tagged = tokens.map((token) => token.tag ? markup(token.tag) : token);
  const safe = joinAllEscaped(tagged);
  const meant = JSON.stringify(readInline(safe));
  const isRight = (line: string): boolean => JSON.stringify(readInline(line)) === meant;
  // Formulas and paths need no escapes, unless the line would open a block of code.
  const bare = textOf(tokens);
  if (bare !== usual && /[$\\]/.test(bare) && !/^\s*(?:```|<pre)/i.test(bare) && isRight(bare)) return bare;
  return isRight(usual) ? usual : [joinEscaped(tagged)].find(isRight) ?? safe;
}

/** One line's spans as markup and unescaped text, with markers where any CommonMark reader takes them. */
export function inlineTokens(spans: readonly Span[]): Token[] {
  const shown = merged(spans.map(asShown));
  if (shown.every(isPlain)) return textTokens(textOf(shown));
  const pieces: Piece[] = [];
  for (const run of runsOf(shown, (span) => span.link)) {
    if (run[0].link) pieces.push(linkPiece(run, run[0].link));
    else for (const span of run) for (const piece of piecesOf(span)) pieces.push(piece);
  }
  const groups = nest(pieces, []);
  const tokens: Token[] = [];
  groups.forEach((group, index) => {
    const before = tokens.at(-1);
    const safe = markersWork(group, before, groups[index + 1]?.[0]);
    for (const token of group) append(tokens, safe || !token.tag ? token : markup(token.tag));
  });
  return tokens;
}

function isPlain(span: Span): boolean {
  return !span.embed && !span.link && !span.code && !EMPHASES.some((emphasis) => emphasis.isOn(span));
}

/** Leaves only what Markdown shows, so that spans which look alike merge. */
function asShown(span: Span): Span {
  const text = span.text.replace(/[\r\n]/g, SOFT_BREAK).replaceAll("\ufeff", "");
  const shown = without(text === span.text ? span : { ...span, text }, "color", "size", "font");
  switch (span.embed?.kind) {
    case "attachment":
      return without(shown, "link", "code");
    case "image":
    case "divider":
      return without(shown, "code");
    case "note_link":
      return { ...without(shown, "embed"), text: text || span.embed.url, link: span.embed.url };
    case undefined:
      return shown;
    default:
      return without(shown, "embed");
  }
}

function piecesOf(span: Span): Piece[] {
  const emphases = EMPHASES.filter((emphasis) => emphasis.isOn(span));
  const { text, embed } = span;
  if (embed?.kind === "divider") return [{ emphases, tokens: [markup("<hr>")] }];
  if (embed?.kind === "image") return [{ emphases, tokens: bracketed("![", textTokens(text), embed.url) }];
  if (embed?.kind === "attachment") {
    const tokens = bracketed(embed.picture ? "![" : "[", textTokens(text), ATTACHMENT_SCHEME + embed.id);
    return [{ emphases, tokens }];
  }
  const start = text.length - text.trimStart().length;
  const end = Math.max(start, text.trimEnd().length);
  const parts = span.code
    ? text.split(/(\u2028)/)
    : [text.slice(0, start), text.slice(start, end), text.slice(end)];
  return parts.filter(Boolean).map((part) =>
    span.code && part !== SOFT_BREAK
      ? { emphases, tokens: [markup(codeSpan(part))] }
      : { emphases, blank: !part.trim(), tokens: textTokens(part) }
  );
}

function linkPiece(spans: Span[], link: string): Piece {
  const emphases = EMPHASES.filter((emphasis) => spans.every(emphasis.isOn));
  const label = nest(spans.flatMap(piecesOf), emphases).flat();
  const isBare = label.length === 1 && label[0]?.kind === "text" && label[0].text === link &&
    WHOLE_AUTOLINK.test(`<${link}>`);
  return { emphases, tokens: isBare ? [markup(`<${link}>`)] : bracketed("[", label, link) };
}

function bracketed(opening: string, label: Token[], target: string): Token[] {
  const inside = label.map((token): Token => token.kind === "text" ? { ...token, kind: "label" } : token);
  return [markup(opening), ...inside, markup(`](${escapeTarget(target)})`)];
}

function textTokens(text: string): Token[] {
  if (!text.includes(SOFT_BREAK)) return text ? [{ kind: "text", text }] : [];
  return text.split(/(\u2028)/).filter(Boolean)
    .map((part) => part === SOFT_BREAK ? markup("<br>") : { kind: "text", text: part });
}

function markup(text: string): Token {
  return { kind: "markup", text };
}

function codeSpan(text: string): string {
  const taken = new Set(text.match(/`+/g));
  let ticks = "`";
  while (taken.has(ticks)) ticks += "`";
  const needsPadding = /^`|`$/.test(text) ||
    (text.startsWith(" ") && text.endsWith(" ") && /[^ ]/.test(text));
  return needsPadding ? `${ticks} ${text} ${ticks}` : ticks + text + ticks;
}

/** Puts the emphasis that reaches furthest outside, and white space outside that. One group for each outermost part. */
function nest(pieces: Piece[], open: Emphasis[]): Token[][] {
  const groups: Token[][] = [];
  let end = 0;
  pieces.forEach((piece, start) => {
    if (start < end) return;
    let widest: Emphasis | undefined;
    for (const emphasis of piece.blank ? [] : piece.emphases) {
      const reach = open.includes(emphasis) ? start : reachOf(emphasis, pieces, start);
      if (reach > Math.max(start, end)) [widest, end] = [emphasis, reach];
    }
    if (!widest) return void groups.push(piece.tokens);
    const group = [edge(widest, "open")];
    for (const inner of nest(pieces.slice(start, end), [...open, widest])) {
      for (const token of inner) group.push(token);
    }
    group.push(edge(widest, "close"));
    groups.push(group);
  });
  return groups;
}

function reachOf(emphasis: Emphasis, pieces: Piece[], start: number): number {
  let end = start;
  while (pieces[end]?.emphases.includes(emphasis)) end++;
  while (pieces[end - 1]?.blank) end--;
  return end;
}

function edge({ tag, marker }: Emphasis, kind: "open" | "close"): Token {
  const html = kind === "open" ? `<${tag}>` : `</${tag}>`;
  return marker ? { kind, text: marker, tag: html } : markup(html);
}

/** Beside punctuation or each other, `*` and `~` may not be read as meant. The group then uses tags. */
function markersWork(group: Token[], before: Token | undefined, after: Token | undefined): boolean {
  if (!group.some((token) => token.tag)) return true;
  const runs = runsOf(group, (token) => token.tag ? token.text[0] : token);
  let stars = 0;
  let openedTogether = false;
  return runs.every((run, index) => {
    const { kind, text, tag } = run[0];
    if (!tag) return true;
    if (run.some((token) => token.kind !== kind)) return false;
    const left = (runs[index - 1]?.[0] ?? before)?.text.slice(-2) ?? "";
    const right = (runs[index + 1]?.[0] ?? after)?.text.slice(0, 2) ?? "";
    const { opens, closes } = flanking("*", left, right);
    // Readers disagree about a marker that touches another, or that is nested in `***` or in mid-word.
    if (/[*_~]$/.test(left) || /^[*_~]/.test(right)) return false;
    if (text === "~~") return kind === "open" ? opens : closes;
    if (kind === "open" && stars > 0 && (openedTogether || /\S$/.test(left))) return false;
    if (kind === "close" && stars > run.length && opens) return false;
    if (stars === 0) openedTogether = run.length > 1;
    stars += kind === "open" ? run.length : -run.length;
    return kind === "open" ? opens : closes;
  });
}

function append(tokens: Token[], token: Token): void {
  const last = tokens.at(-1);
  if (last?.kind === token.kind && (token.kind === "text" || token.kind === "label")) {
    tokens[tokens.length - 1] = { kind: token.kind, text: last.text + token.text };
  } else tokens.push(token);
}
