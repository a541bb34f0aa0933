import { Parser } from "htmlparser2";
import { ASCII_PUNCTUATION, ENTITY } from "./syntax.ts";

// Each "](" opens a parenthesis, so this also bounds how often a stretch of text is scanned.
const MAX_PARENTHESES = 8;
const ESCAPED = new RegExp(`\\\\${ASCII_PUNCTUATION.source}|${ENTITY.source}`, "g");
const OPENING = /\([ \t]*/y;
const CLOSING = /(?:[ \t]+(?:"[^"]*"|'[^']*'|\([^()]*\)))?[ \t]*\)/y;

/** Reads a link's `(target "title")`, if that is what starts here. */
export function readTarget(line: string, at: number): { target: string; end: number } | undefined {
  const start = matchEnd(OPENING, line, at);
  if (start === undefined) return undefined;
  const inAngles = line[start] === "<";
  const stop = inAngles ? angledEnd(line, start) : bareEnd(line, start);
  const end = stop === undefined ? undefined : matchEnd(CLOSING, line, stop);
  if (stop === undefined || end === undefined) return undefined;
  const written = inAngles ? line.slice(start + 1, stop - 1) : line.slice(start, stop);
  return { target: written.replace(ESCAPED, unescaped), end };
}

function matchEnd(pattern: RegExp, line: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(line) ? pattern.lastIndex : undefined;
}

function angledEnd(line: string, start: number): number | undefined {
  for (let at = start + 1; at < line.length && line[at] !== "<"; at++) {
    if (line[at] === ">") return at + 1;
    if (line[at] === "\\") at++;
  }
  return undefined;
}

function bareEnd(line: string, start: number): number | undefined {
  let depth = 0;
  for (let at = start; at < line.length && depth <= MAX_PARENTHESES; at++) {
    const char = line[at];
    if (char === " " || char === "\t") return depth === 0 ? at : undefined;
    if (char === "\\" && ASCII_PUNCTUATION.test(line.charAt(at + 1))) at++;
    else if (char === "(") depth++;
    else if (char === ")" && depth-- === 0) return at;
  }
  return undefined;
}

export function withEntitiesRead(text: string): string {
  return text.replace(new RegExp(ENTITY, "g"), unescaped);
}

/** What a backslash escape or an entity stands for. */
export function unescaped(written: string): string {
  if (written.startsWith("\\")) return written.slice(1);
  let text = "";
  new Parser({ ontext: (part) => text += part }).end(written);
  // Anything longer is an unknown name, or one that only starts like a known one.
  return text.length <= 2 ? text : written;
}
