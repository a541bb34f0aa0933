// Applies patches to lines of Markdown, and keeps track of which old line each one comes from.
import { counted, invalid, ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { cut } from "../../common/replies.ts";
import { findPlaces, type Place } from "./patch_places.ts";

const MAX_COUNTED = 100;
const MAX_COMPARED = 2_000;
const MAX_QUOTED = 200;

export interface Patch {
  old: string;
  new: string;
  all?: boolean;
}

export interface PatchedLine {
  text: string;
  /** The index of the old line that this is, or is an edit of. */
  from?: number;
}

export function patchLines(old: string[], patches: Patch[]): PatchedLine[] {
  const lines = patches.reduce(
    (lines, patch, index) => applyOne(lines, patch, patches.length > 1 ? `patch[${index}]` : "the patch"),
    old.map((text, from): PatchedLine => ({ text, from })),
  );
  // One patch can take a line out, and another put it back elsewhere.
  const kept = new Set(lines.map(({ from }) => from));
  const gone = Map.groupBy([...old.keys()].filter((from) => !kept.has(from)).reverse(), (from) => old[from]);
  return lines.map((line) => line.from === undefined ? { ...line, from: gone.get(line.text)?.pop() } : line);
}

function applyOne(lines: PatchedLine[], patch: Patch, name: string): PatchedLine[] {
  const text = lines.map((line) => line.text).join("\n");
  const places = placesOf(text, patch, name);
  const size = places.reduce((sum, { start, end, fresh }) => sum + fresh.length - (end - start), text.length);
  if (size > Math.max(LIMITS.bodyChars, text.length)) {
    throw invalid(
      `After ${name} the body would have ${size} characters; the limit is ${LIMITS.bodyChars}. Split it over several notes.`,
    );
  }
  const result: PatchedLine[] = [];
  // Each turn takes one line, with those that a match joins to it.
  for (let index = 0, next = 0, start = 0, line = lines[0]; line; line = lines[++index]) {
    let [end, edited] = [start + line.text.length, ""];
    const first = index;
    const isTouched = (places[next]?.start ?? Infinity) <= end;
    for (let place = places[next]; place && place.start <= end; place = places[++next]) {
      edited += text.slice(start, place.start) + place.fresh;
      start = place.end;
      while (end < start) end += 1 + (lines[++index]?.text.length ?? 0);
    }
    if (!isTouched) result.push(line);
    else {
      const texts = (edited + text.slice(start, end)).split("\n");
      const old = lines.slice(first, index + 1);
      // A match that ends in a line break leaves the next line alone, even if one that it removes reads the same.
      const below = old.length > 1 && text[start - 1] === "\n" && texts.at(-1) === old.at(-1)?.text &&
        old.pop();
      for (const each of paired(old, below ? texts.slice(0, -1) : texts)) result.push(each);
      if (below) result.push(below);
    }
    start = end + 1;
  }
  return result;
}

/** A new line comes from the old one that reads the same, or else shares a word or a heading level, or is left over. */
function paired(old: PatchedLine[], texts: string[]): PatchedLine[] {
  if (old.length === 1 && texts.length === 1) return texts.map((text) => ({ text, from: old[0]?.from }));
  const free = new Set(old);
  const partners = new Map<number, PatchedLine>();
  const pairBy = (keysOf: (text: string) => string[]): void => {
    const byKey = new Map<string, PatchedLine[]>();
    for (const line of [...free].reverse()) {
      for (const key of keysOf(line.text)) byKey.getOrInsert(key, []).push(line);
    }
    texts.forEach((text, at) => {
      for (const key of partners.has(at) ? [] : keysOf(text)) {
        const candidates = byKey.get(key) ?? [];
        let line = candidates.pop();
        while (line && !free.delete(line)) line = candidates.pop();
        if (line) return void partners.set(at, line);
      }
    });
  };
  const wordsOf = (text: string): string[] => text.replace("[x]", "").match(/[\p{L}\p{N}]+/gu) ?? [];
  pairBy((text) => [text]);
  pairBy((text) => [wordsOf(text).join(" ")].filter(Boolean));
  pairBy((text) => wordsOf(text).sort((a, b) => b.length - a.length));
  pairBy((text) => [/^#*/.exec(text)?.[0] ?? ""]);
  pairBy(() => [""]);
  return texts.map((text, at) => ({ text, from: partners.get(at)?.from }));
}

function placesOf(text: string, patch: Patch, name: string): Place[] {
  const [old = "", fresh = ""] = [patch.old, patch.new].map((some) => some.replace(/\r\n?/g, "\n"));
  const places = findPlaces(text, old, fresh, patch.all ?? false, MAX_COUNTED);
  if (places.length === 0) throw notFound(text, old, name);
  if (places.length === 1 || patch.all) return places;
  const times = places.length === MAX_COUNTED ? "several times" : counted(places.length, "time");
  throw new ToolError(
    "ambiguous",
    `The old text of ${name} occurs ${times}. Add some of the text or lines around it, or give all: true.`,
  );
}

function notFound(text: string, wanted: string, name: string): ToolError {
  const nearest = nearestTo(text, wanted.slice(0, MAX_COMPARED));
  return new ToolError(
    "not_found",
    `The old text of ${name} is not in the note. ${
      nearest && `The nearest is ${JSON.stringify(nearest)}. `
    }` +
      "Give it exactly as notes_get shows it, with its Markdown.",
  );
}

/** The stretch that has the most of its groups of three characters, widened to whole lines where those are short. */
function nearestTo(text: string, wanted: string): string {
  const groupAt = (some: string, at: number): string => some.slice(at, at + 3).toLowerCase();
  const width = Math.max(1, wanted.length - 2);
  const missing = new Map<string, number>();
  for (let at = 0; at < width; at++) {
    missing.set(groupAt(wanted, at), (missing.get(groupAt(wanted, at)) ?? 0) + 1);
  }
  const count = (at: number, step: number): number => {
    const [group, before] = [groupAt(text, at), missing.get(groupAt(text, at))];
    if (before === undefined) return 0;
    missing.set(group, before - step);
    return Math.max(before, before - step) > 0 ? step : 0;
  };
  let [score, best, last] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    score += (at >= width ? count(at - width, -1) : 0) + count(at, 1);
    if (score > best) [best, last] = [score, at];
  }
  if (best === 0) return "";
  let first = Math.max(0, last - width + 1);
  while (!missing.has(groupAt(text, first))) first++;
  const start = Math.max(text.lastIndexOf("\n", first) + 1, first - MAX_QUOTED / 4);
  const end = text.indexOf("\n", last + 1);
  return cut(text.slice(start, end < 0 ? undefined : end), MAX_QUOTED).toWellFormed();
}
