import { stemmer as dutch } from "@orama/stemmers/dutch";
import { stemmer as english } from "@orama/stemmers/english";
import { stemmer as german } from "@orama/stemmers/german";
import { fold, normalized } from "../fold.ts";
import { isFunctionWord } from "./words.ts";

const SHORTEST_STEM = 3;
export const SHORTEST_PART = 4;
const LONGEST_ENDING = 8;
export const LONGEST_WORD = 64;
const LIKENESS = { same: 1, otherForm: 0.8, compound: 0.5, inside: 0.2 };
// In "Mauer", "neue" and "Quelle", the ue is none.
const UMLAUT = /[äöü]|[ao]e|(?<![aeq])ue/g;
// A shorter word is too often another one without its e: "poet", "boek".
const SHORTEST_SURE = 6;

// Nothing says which language a word is in, so each is tried.
const STEMMERS: ((word: string) => string)[] = [
  english,
  german,
  dutch,
  // What those leave: "autos" and "kaartjes"; "gekauft" and "flessen".
  (word) => word.replace(/(t?je)?s?$/, ""),
  (word) => word.replace(/^ge(.{4,})(t|d|en)$|(.)\3?en$/, "$1$3"),
];

/** A word with its other forms, and the compounds that hold it. */
export interface Forms {
  /** Global. It matches within each of them, and within other words too. */
  pattern: RegExp;
  /** From 1 for the word itself down to 0, for a word in which `pattern` matches. */
  likeness(word: string): number;
}

export function isWholeWord(likeness: number): boolean {
  return likeness >= LIKENESS.otherForm;
}

/** One stem for each stemmer. */
export function stemsOf(word: string): string[] {
  return STEMMERS.map((stemmer) => {
    const stem = word.length > LONGEST_WORD || /\d/.test(word) ? word : stemmer(word);
    return stem.length >= SHORTEST_STEM || (stem.length === 2 && word === `${stem}s`) ? stem : word;
  });
}

function formsOf(word: string): Forms {
  const stems = stemsOf(word);
  const keys = stems.map(inOneSpelling);
  const pattern = patternOf([word, ...stems]);
  const parts = [word, ...stems].filter((part) => part.length >= SHORTEST_PART);
  // Stemming is slow, so only what looks like a form is stemmed.
  const mayBeForm = new RegExp(`^(?:ge)?(?:${pattern.source}).{0,${LONGEST_ENDING}}$`);
  const compound = new RegExp(`^(?:${parts.join("|")})|(?:${parts.map(spellings).join("|")})(?:e?[nrs]?)$`);
  const known = new Map<string, number>();

  function likeness(other: string): number {
    if (other === word) return LIKENESS.same;
    if (isFunctionWord(other)) return 0;
    const isForm = mayBeForm.test(other) &&
      stemsOf(other).some((stem, index) => inOneSpelling(stem) === keys[index]);
    if (isForm) return LIKENESS.otherForm;
    if (parts.length > 0 && compound.test(other)) return LIKENESS.compound;
    return [word, ...parts].some((part) => other.includes(part)) ? LIKENESS.inside : 0;
  }

  return { pattern, likeness: (other) => known.getOrInsertComputed(other, likeness) };
}

/** The forms of any of these words. */
export function formsOfAny(words: string[]): Forms {
  const all = words.map(formsOf);
  const known = new Map<string, number>();
  const best = (word: string): number => Math.max(...all.map(({ likeness }) => likeness(word)));
  return {
    pattern: new RegExp(all.map(({ pattern }) => pattern.source).join("|"), "g"),
    likeness: (word) => known.getOrInsertComputed(word, best),
  };
}

/**
 * People type ä, ö and ü as ae, oe and ue too, in notes and in queries. For a folded word of the query, this gives
 * the forms to look for: each only if those before it are found nowhere.
 */
export function formsInEitherSpelling(query: string): (word: string) => Forms[] {
  const others = new Map<string, string>();
  for (const [typed] of normalized(query, "NFC").toLowerCase().matchAll(/\p{L}+/gu)) {
    const other = typed.replace(UMLAUT, (found) => found.length > 1 ? found.charAt(0) : `${found}e`);
    if (other !== typed) others.set(fold(typed), fold(other));
  }
  return (word) => {
    const other = others.get(word);
    if (other === undefined || isFunctionWord(other)) return [formsOf(word)];
    return other.length >= SHORTEST_SURE ? [formsOfAny([word, other])] : [formsOf(word), formsOf(other)];
  };
}

function patternOf(stems: string[]): RegExp {
  const roots = [...new Set(stems.map(rootOf))];
  const long = roots.filter((root) => root.length >= SHORTEST_STEM);
  const needed = roots.filter((root) => !long.some((other) => other !== root && root.includes(other)));
  return new RegExp(needed.map((root) => long.includes(root) ? spellings(root) : alone(root)).join("|"), "g");
}

/** Without the last letter where an ending changes it: "battery", "batteries". */
function rootOf(stem: string): string {
  return stem.length > SHORTEST_STEM ? stem.replace(/[eiy]$/, "") : stem;
}

/** An ending can also change the letters before it: "afspraak", "afspraken"; "huis", "huizen". */
function spellings(root: string): string {
  return root
    .replace(/([aeou])\1?(?=[^aeiou]$)/, "$1$1?")
    .replace(/[sz]$/, "[sz]")
    .replace(/[fv]$/, "[fv]")
    .replace(/[iy]$/, "[iy]");
}

function inOneSpelling(stem: string): string {
  return stem.replace(/z$/, "s").replace(/v$/, "f").replace(/y$/, "i");
}

/** One or two letters are inside too many words to mean anything there. */
function alone(word: string): string {
  return `${word}(?<![a-z\\d]${word})s?(?![a-z\\d])`;
}
