import { textOf } from "../spans.ts";
import {
  ASCII_PUNCTUATION,
  BARE_URL,
  CHECKBOX,
  EMAIL_AUTOLINK,
  ENTITY,
  type Flanking,
  flanking,
  HEADING,
  isDelimiterRow,
  isRule,
  LIST_MARKER,
  MARKER_INDENT,
  trimStartSpaces,
} from "./syntax.ts";

/** Part of a line. Text, and a link's label, are not escaped yet. */
export interface Token {
  kind: "text" | "label" | "markup" | "open" | "close";
  text: string;
  /** For an emphasis marker, the HTML that can stand in for it. */
  tag?: string;
}

const SUSPECT = new RegExp(
  `${BARE_URL.source}|${ENTITY.source}|(?=${EMAIL_AUTOLINK.source})<|<(?=[a-zA-Z/!?])|\\*+|_+|~+|[\\\\\`[\\]]|!$`,
  "g",
);
const EVERY_SIGN = new RegExp(ASCII_PUNCTUATION, "g");
const TARGET_SUSPECT = new RegExp(`[\\\\<>]|(?=${ENTITY.source})&`, "g");

/** Joins a line's tokens, with a backslash only where text would be taken for markup. */
export function joinEscaped(tokens: Token[]): string {
  const line = textOf(tokens);
  if (!/[&<*_~\\`[\]]/.test(line)) return line;
  const active = activeMarkers(tokens);
  const hasTicks = line.indexOf("`") !== line.lastIndexOf("`");
  const hasTagEnd = line.includes(">");

  return tokens.map(({ kind, text }, index) => {
    if (kind !== "text" && kind !== "label") return text;
    const following = tokens[index + 1]?.text ?? "";

    function isMisread(found: string, at: number): boolean {
      const next = text[at + found.length] ?? following.charAt(0);
      const char = found.charAt(0);
      if (char === "\\") return ASCII_PUNCTUATION.test(next);
      if (char === "`") return hasTicks;
      if (char === "<") return hasTagEnd;
      if (char === "!") return next === "[";
      if (char === "[") return kind === "label";
      if (char === "]") return kind === "label" || next === "(";
      if (!active.has(char)) return char === "&";
      const { opens, closes } = flankingAt(tokens, index, at, found);
      return opens || closes;
    }

    return text.replace(SUSPECT, (found: string, at: number) => {
      if (!isMisread(found, at)) return found;
      return found.startsWith("&") ? `\\${found}` : `\\${found.charAt(0)}`.repeat(found.length);
    });
  }).join("");
}

/** Joins a line's tokens so that no text can be misread, however ugly that is. */
export function joinAllEscaped(tokens: Token[]): string {
  return tokens.map(({ kind, text }) => kind === "text" || kind === "label" ? escapeAll(text) : text).join(
    "",
  );
}

function escapeAll(text: string): string {
  return text.replace(EVERY_SIGN, "\\$&");
}

/** Those of `*`, `_` and `~` that could pair up in this line. */
function activeMarkers(tokens: Token[]): Set<string> {
  const active = new Set<string>();
  const opened = new Set<string>();
  tokens.forEach(({ kind, text }, index) => {
    if (kind === "open") active.add(text.charAt(0));
    if ((kind !== "text" && kind !== "label") || !/[*_~]/.test(text)) return;
    for (const { 0: found, index: at } of text.matchAll(SUSPECT)) {
      const char = found.charAt(0);
      if (!"*_~".includes(char) || active.has(char)) continue;
      const { opens, closes } = flankingAt(tokens, index, at, found);
      if (closes && opened.has(char)) active.add(char);
      if (opens) opened.add(char);
    }
  });
  return active;
}

function flankingAt(tokens: Token[], index: number, at: number, run: string): Flanking {
  const text = tokens[index]?.text ?? "";
  const end = at + run.length;
  const before = text.slice(Math.max(0, at - 2), at) || tokens[index - 1]?.text;
  const after = text.slice(end, end + 2) || tokens[index + 1]?.text;
  return flanking(run, before ?? "", after ?? "", true);
}

/** Keeps a line of text from being read as a heading, list item, quote, fence, rule or link definition. */
export function escapeLineStart(line: string, options: { inList?: boolean; belowTable?: boolean }): string {
  const marker = options.inList && CHECKBOX.test(line) ? line.trimStart() : line.replace(MARKER_INDENT, "");
  const isMarker = LIST_MARKER.test(marker) || HEADING.test(marker) ||
    (options.inList && CHECKBOX.test(marker));
  const text = isMarker ? marker : trimStartSpaces(line);
  if (!/^[-*+_\d#>~=[|:$]/.test(text)) return line;
  const digits = LIST_MARKER.exec(text)?.[1]?.length ?? 0;
  const isMisread = isMarker || isRule(text) || isDelimiterRow(text) ||
    /^(?:#{1,6}$|\$\$$|>|~~~|=+$|--+$|\[[^\]`\\]+\]:)/.test(text) ||
    (options.belowTable && text.startsWith("|"));
  if (!isMisread) return line;
  const at = line.length - text.length + digits;
  return `${line.slice(0, at)}\\${line.slice(at)}`;
}

export function escapeTarget(target: string): string {
  const escaped = target.replace(/[\r\n]/g, encodeURIComponent).replace(TARGET_SUSPECT, "\\$&");
  if (/\s/.test(escaped)) return `<${escaped}>`;
  const isBalanced = !/[()]/.test(escaped.replace(/\([^()]*\)/g, ""));
  return isBalanced ? escaped : escaped.replace(/[()]/g, "\\$&");
}

/** A character written as its number, which no reader takes for markup. */
export function reference(char: string): string {
  return `&#${char.codePointAt(0)};`;
}
