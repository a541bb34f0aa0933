/**
 * Inline Markdown in linear time, which the libraries do not manage. On 24,000 characters, micromark 4.0.3 with its
 * CJK extension takes 1.1 s for many `a* `, over three times as long as for half as many, and `marked` 18.4.2 takes
 * 7 s for many `*a ` before a `b*`. This reads 1,000,000 of either in a second. A limit on lines would not help, as
 * a body can hold many. On ordinary lines micromark is nine times slower, and it would need literal.ts all the same.
 */
import { type Embed, SOFT_BREAK, type Span } from "../model.ts";
import { merged, plainSpans, textOf } from "../spans.ts";
import { type Delimiter, type Mark, pair, pairDelimiters, type Part } from "./emphasis.ts";
import { emphasisAt, FORMULA, isCall, isFormula, keepsBackslashes } from "./literal.ts";
import { readTarget, unescaped, withEntitiesRead } from "./read_target.ts";
import {
  ASCII_PUNCTUATION,
  ATTACHMENT_SCHEME,
  AUTOLINK,
  BARE_URL,
  EMAIL_AUTOLINK,
  ENTITY,
} from "./syntax.ts";

const TAGS = new Map<string, Mark>([
  ["b", "bold"],
  ["strong", "bold"],
  ["i", "italic"],
  ["em", "italic"],
  ["s", "strike"],
  ["del", "strike"],
  ["strike", "strike"],
  ["u", "underline"],
  ["ins", "underline"],
  ["mark", "highlight"],
  ["sup", "super"],
  ["sub", "sub"],
]);
const IN_WORD = /[^\s`<>]/;
const CODE_TAG = /<(?:code|pre|kbd|samp|tt|CODE|PRE)(?: [^<>]{0,200})?>/;
const MARKUP = new RegExp(
  [
    FORMULA,
    BARE_URL,
    ENTITY,
    AUTOLINK,
    EMAIL_AUTOLINK,
    CODE_TAG,
    /<\/?[a-zA-Z]{1,6} ?\/?>|\*+|_+|~+|`+|!?\[|\]/,
  ]
    .map(({ source }) => source).join("|") + `|\\\\${ASCII_PUNCTUATION.source}`,
  "g",
);

/** The spans of one line of Markdown. */
export function readInline(line: string): Span[] {
  return /[&<*_~`[\\]/.test(line) ? spansOf(new Scanner(line).scan()) : plainSpans(line);
}

interface Bracket {
  part: Part;
  at: number;
  /** How many delimiters came before it. */
  delimiters: number;
}

class Scanner {
  private parts: Part[] = [];
  private delimiters: Delimiter[] = [];
  private brackets: Bracket[] = [];
  private openTags?: Map<string, Part[]>;
  /** For each length, where the runs of backticks start, last first. */
  private ticks?: Map<number, number[]>;
  private unclosedTags?: Set<string>;
  private lastLink = -1;
  private lastImage = -1;
  /** The word that holds the last backslash. */
  private word = { end: 0, keepsBackslashes: false };
  private at = 0;

  constructor(private line: string) {}

  scan(): Part[] {
    while (true) {
      MARKUP.lastIndex = this.at;
      const match = MARKUP.exec(this.line);
      const text = this.line.slice(this.at, match?.index);
      if (text) this.parts.push({ text });
      if (!match) break;
      this.at = match.index + match[0].length;
      this.read(match[0], match.index);
    }
    pairDelimiters(this.delimiters);
    return this.parts;
  }

  private read(found: string, start: number): void {
    const part: Part = { text: found };
    const char = found.charAt(0);
    this.parts.push(part);
    if (char === "$" || char === "\\") this.readFormulaOrEscape(part, start);
    else if (char === "&") part.text = unescaped(found).replace(/[\r\n]/, SOFT_BREAK);
    else if (char === "`") this.readCode(part);
    else if (CODE_TAG.test(found)) this.readTaggedCode(part);
    else if (char === "<") this.readAngled(part);
    else if (char === "]") this.readLink(part);
    else if (char === "[" || char === "!") {
      this.brackets.push({ part, at: start, delimiters: this.delimiters.length });
    } else if (char === "*" || char === "_" || found === "~~") {
      const { opens, closes } = emphasisAt(this.line, start, this.at);
      if (opens || closes) this.delimiters.push({ part, char, length: found.length, opens, closes });
    }
  }

  private readFormulaOrEscape(part: Part, start: number): void {
    // Brackets are escaped in a link's label.
    const isInLabel = this.brackets.length > 0 && part.text.startsWith("\\[");
    if (part.text.length > 2 && !isInLabel && isFormula(part.text)) return;
    const isEscape = part.text.startsWith("\\") && this.escapesAt(start);
    part.text = this.line.charAt(isEscape ? start + 1 : start);
    this.at = start + (isEscape ? 2 : 1);
  }

  private escapesAt(at: number): boolean {
    const { line } = this;
    if (at >= this.word.end) {
      let [start, end] = [at, at];
      while (IN_WORD.test(line.charAt(start - 1))) start--;
      while (IN_WORD.test(line.charAt(end))) end++;
      this.word = { end, keepsBackslashes: keepsBackslashes(line.slice(start, end)) };
    }
    // These would start a block without their backslash.
    return !this.word.keepsBackslashes || (!line[at - 1]?.trim() && ">~[|".includes(line.charAt(at + 1)));
  }

  private readCode(part: Part): void {
    this.ticks ??= tickRuns(this.line);
    const starts = this.ticks.get(part.text.length);
    let end = starts?.pop();
    while (end !== undefined && end < this.at) end = starts?.pop();
    if (end === undefined) return;
    const code = this.line.slice(this.at, end);
    this.at = end + part.text.length;
    part.text = code.startsWith(" ") && code.endsWith(" ") && /[^ ]/.test(code) ? code.slice(1, -1) : code;
    part.code = true;
  }

  private readTaggedCode(part: Part): void {
    const closing = `</${/\w+/.exec(part.text)?.[0]}>`;
    const end = this.unclosedTags?.has(closing) ? -1 : this.line.indexOf(closing, this.at);
    if (end < 0) return void (this.unclosedTags ??= new Set()).add(closing);
    const code = this.line.slice(this.at, end).replace(/^<code>(.*)<\/code>$/, "$1").replace(
      /<br ?\/?>/g,
      "\n",
    );
    Object.assign(part, { text: withEntitiesRead(code).replace(/[\r\n]/g, SOFT_BREAK), code: true });
    this.at = end + closing.length;
  }

  private readAngled(part: Part): void {
    const inside = part.text.slice(1, -1);
    if (/[:@]/.test(inside)) {
      const target = inside.includes(":") ? inside : `mailto:${inside}`;
      this.parts.push({ text: inside });
      const end = { text: "" };
      this.parts.push(end);
      return label(part, end, target, false);
    }
    const name = inside.replace(/[ /]/g, "").toLowerCase();
    const mark = TAGS.get(name);
    if (name === "br") part.text = SOFT_BREAK;
    if (name === "hr") Object.assign(part, { text: "", embed: { kind: "divider" } });
    if (!mark) return;
    this.openTags ??= new Map();
    const open = this.openTags.get(name) ?? [];
    this.openTags.set(name, open);
    if (!inside.startsWith("/")) return void open.push(part);
    const opener = open.pop();
    if (!opener) return;
    opener.text = part.text = "";
    pair(opener, part, mark);
  }

  private readLink(part: Part): void {
    const bracket = this.brackets.pop();
    if (!bracket) return;
    const isImage = bracket.part.text === "![";
    // Only a link can hold something, and only an image.
    if (bracket.at < this.lastLink || (isImage && bracket.at < this.lastImage)) return;
    if (!isImage && isCall(this.line, bracket.at, this.at)) return;
    const found = readTarget(this.line, this.at);
    if (!found) return;
    this.at = found.end;
    if (isImage) this.lastImage = bracket.at;
    else this.lastLink = bracket.at;
    label(bracket.part, part, found.target, isImage);
    pairDelimiters(this.delimiters.splice(bracket.delimiters));
  }
}

function tickRuns(line: string): Map<number, number[]> {
  const runs = new Map<number, number[]>();
  for (const { 0: { length }, index } of line.matchAll(/`+/g)) {
    if (!runs.get(length)?.push(index)) runs.set(length, [index]);
  }
  for (const starts of runs.values()) starts.reverse();
  return runs;
}

function label(start: Part, end: Part, target: string, isImage: boolean): void {
  start.text = end.text = "";
  start.label = { edge: "start", target, isImage };
  end.label = { edge: "end", target, isImage };
}

function spansOf(parts: Part[]): Span[] {
  const spans: Span[] = [];
  const labelStarts: number[] = [];
  const depths = { bold: 0, italic: 0, strike: 0, underline: 0, highlight: 0, super: 0, sub: 0 };
  for (const { text, code, embed, ends, begins, label } of parts) {
    ends?.forEach((mark) => depths[mark]--);
    if (text || embed) spans.push(marked(embed ? { text, embed } : code ? { text, code } : { text }, depths));
    begins?.forEach((mark) => depths[mark]++);
    if (label?.edge === "start") labelStarts.push(spans.length);
    if (label?.edge === "end") {
      const inside = spans.splice(labelStarts.pop() ?? 0);
      const embed = embedAt(label.target, label.isImage);
      if (embed) spans.push(marked({ text: textOf(inside), embed }, depths));
      else {
        if (inside.length === 0) inside.push(marked({ text: label.target }, depths));
        for (const span of inside) spans.push(label.target ? { link: label.target, ...span } : span);
      }
    }
  }
  return merged(spans);
}

function embedAt(target: string, isImage: boolean): Embed | undefined {
  if (!target.startsWith(ATTACHMENT_SCHEME)) return isImage ? { kind: "image", url: target } : undefined;
  const id = target.slice(ATTACHMENT_SCHEME.length);
  return isImage ? { kind: "attachment", id, picture: true } : { kind: "attachment", id };
}

function marked(span: Span, depths: Record<Mark, number>): Span {
  if (depths.bold) span.bold = true;
  if (depths.italic) span.italic = true;
  if (depths.strike) span.strike = true;
  if (depths.underline) span.underline = true;
  if (depths.highlight) span.highlight = true;
  if (depths.super || depths.sub) span.baseline = depths.super ? "super" : "sub";
  return span;
}
