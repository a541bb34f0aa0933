// PDF.js gives a page's text in pieces, as they were drawn. This joins them as a person would read them.
import bidiFactory from "bidi-js";

/** A stretch of text in one style. */
export interface Piece {
  str: string;
  dir: string;
  width: number;
  transform: number[];
  hasEOL: boolean;
}

/** With its place along and across its baseline, however the page is turned. */
interface Placed extends Piece {
  start: number;
  baseline: number;
  size: number;
}

// As shares of the font size.
const WORD_GAP = 0.1;
const SHIFT = { sameSize: 0.2, otherSize: 0.04 };
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const JOINED_FORMS = /[\ufb1d-\ufdff\ufe70-\ufefc]/g;

// Its types describe an ES module, but it is loaded as CommonJS.
const bidi = (bidiFactory as unknown as typeof bidiFactory.default)();

export function joinPieces(pieces: Piece[]): string {
  const lines: Placed[][] = [[]];
  for (const piece of pieces) {
    if (piece.str) lines.at(-1)?.push(placed(piece));
    if (piece.hasEOL) lines.push([]);
  }
  const rightToLeft =
    pieces.reduce((sum, { dir, str }) => sum + (dir === "rtl" ? 1 : -1) * str.length, 0) > 0;
  return lines.map((line) =>
    line.some(({ str }) => RIGHT_TO_LEFT.test(str)) ? inReadingOrder(line, rightToLeft) : inDrawingOrder(line)
  ).join("\n").trim();
}

function placed(piece: Piece): Placed {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = piece.transform;
  const [cos, sin] = [a / Math.hypot(a, b), b / Math.hypot(a, b)];
  // The sign keeps "up" right where the page is drawn mirrored.
  const height = d * cos - c * sin;
  return {
    ...piece,
    start: x * cos + y * sin,
    baseline: (y * cos - x * sin) * Math.sign(height),
    size: Math.abs(height),
  };
}

/** Raised text follows a `^`, and any other step up or down is a space, so that no digit joins a number. */
function inDrawingOrder(line: Placed[]): string {
  return line.map((piece, index) => {
    const before = line[index - 1];
    if (!before || /\s$/.test(before.str) || /^\s/.test(piece.str) || !isShifted(before, piece)) {
      return piece.str;
    }
    const isNear = Math.abs(gapBetween(before, piece)) < piece.size;
    if (isNear && piece.baseline > before.baseline && piece.size < before.size) return `^${piece.str}`;
    return /^[.,;:!?)\]]+(?!\d)/.test(piece.str) ? piece.str : ` ${piece.str}`;
  }).join("");
}

function gapBetween(before: Placed, after: Placed): number {
  return after.start - before.start - before.width;
}

function isShifted(before: Placed, after: Placed): boolean {
  const [smaller, larger] = [Math.min(before.size, after.size), Math.max(before.size, after.size)];
  const isDropCap = before.size > 2 * after.size && /^\p{Lu}$/u.test(before.str) && /^\p{L}/u.test(after.str);
  const least = larger * (smaller < 0.9 * larger ? SHIFT.otherSize : SHIFT.sameSize);
  return after.dir !== "ttb" && !isDropCap && Math.abs(after.baseline - before.baseline) > least;
}

/** PDF.js turns each piece round by itself. They are turned back, laid out as on the page, and turned as one. */
function inReadingOrder(line: Placed[], isPageRightToLeft: boolean): string {
  const pieces = line.filter(({ str }) => str.trim()).sort((a, b) => a.start - b.start);
  const seen = pieces.map((piece, index) => {
    const before = pieces[index - 1];
    const isApart = before &&
      (gapBetween(before, piece) > WORD_GAP * piece.size || isShifted(before, piece));
    return (isApart ? " " : "") + reordered(piece.str.trim(), piece.dir === "rtl");
  }).join("");
  const letters = seen.match(/\p{L}/gu) ?? [];
  const [left, right] = [letters[0], letters.at(-1)].map((letter = "") => RIGHT_TO_LEFT.test(letter));
  const text = reordered(seen, left === right ? Boolean(left) : isPageRightToLeft);
  // Some programs store a bracket as it looks, and not as it was typed.
  const isMirrored = /^[^()]*\)/.test(text) && text.lastIndexOf("(") > text.lastIndexOf(")");
  return (isMirrored ? text.replace(/[()]/g, (bracket) => bracket === "(" ? ")" : "(") : text)
    .replace(JOINED_FORMS, (form) => form.normalize("NFKC"));
}

/** From the order of reading to the order on the page, or back. Brackets are not paired, as in PDF.js. */
function reordered(text: string, rightToLeft: boolean): string {
  const levels = bidi.getEmbeddingLevels(text.replace(/[()[\]{}]/g, "!"), rightToLeft ? "rtl" : "ltr");
  return bidi.getReorderedIndices(text, levels).map((index) => text[index]).join("");
}
