import type { Embed } from "../model.ts";
import type { Flanking } from "./syntax.ts";

export type Mark = "bold" | "italic" | "strike" | "underline" | "highlight" | "super" | "sub";

/** A stretch of a line. Markup is text too, until its partner is found. */
export interface Part {
  text: string;
  code?: boolean;
  embed?: Embed;
  /** Marks that end before the text, and that begin after it. */
  ends?: Mark[];
  begins?: Mark[];
  /** On the brackets round a label. */
  label?: { edge: "start" | "end"; target: string; isImage: boolean };
}

/** A run of `*`, `_` or `~`. */
export interface Delimiter extends Flanking {
  part: Part;
  char: string;
  length: number;
}

export function pair(opener: Part, closer: Part, mark: Mark): void {
  (opener.begins ??= []).push(mark);
  (closer.ends ??= []).push(mark);
}

/** Pairs delimiters as CommonMark does, taking the characters that it uses out of their text. */
export function pairDelimiters(delimiters: Delimiter[]): void {
  const openers: Delimiter[] = [];
  // For each kind of closer, how many openers are known not to fit. This keeps the time linear.
  const floors = new Map<string, number>();
  for (const closer of delimiters) {
    const kind = closer.closes ? `${closer.char}${closer.length % 3}${closer.opens}` : undefined;
    while (kind && closer.part.text) {
      const floor = floors.get(kind) ?? 0;
      let index = openers.length - 1;
      while (index >= floor && !fits(openers[index], closer)) index--;
      const opener = index >= floor ? openers[index] : undefined;
      if (!opener) {
        floors.set(kind, openers.length);
        break;
      }
      const used = Math.min(2, opener.part.text.length, closer.part.text.length);
      pair(opener.part, closer.part, closer.char === "~" ? "strike" : used === 2 ? "bold" : "italic");
      opener.part.text = opener.part.text.slice(used);
      closer.part.text = closer.part.text.slice(used);
      openers.length = opener.part.text ? index + 1 : index;
      for (const [key, known] of floors) if (known > openers.length) floors.set(key, openers.length);
    }
    if (closer.opens && closer.part.text) openers.push(closer);
  }
}

function fits(opener: Delimiter | undefined, closer: Delimiter): boolean {
  if (opener?.char !== closer.char) return false;
  const isTwoWay = opener.closes || closer.opens;
  return !isTwoWay || (opener.length + closer.length) % 3 !== 0 || closer.length % 3 === 0;
}
