import { stopwords as dutch } from "@orama/stopwords/dutch";
import { stopwords as english } from "@orama/stopwords/english";
import { stopwords as german } from "@orama/stopwords/german";
import { fold } from "../fold.ts";
import { LETTER, UNSPACED } from "./letters.ts";

// The lists lack some pronouns, question words and forms of the helping verbs.
const UNLISTED = `also just whose whether
  beim bitte dafür darf darüber darum davon hast hätte können kannst konnte müssen seid seit unser unsere
  unserem unseren unserer unseres wann wäre warum wem wen wer weshalb wessen wieso wofür woher wohin womit
  worden worüber wurde wurden
  bent hadden hebt hen hoeveel jij jou jouw jullie kun kunt mag moeten onze sinds tussen waar waarom waarover
  wanneer wel welk welke wij zullen`.split(/\s+/);
const FUNCTION_WORDS = new Set(
  [...english, ...german, ...dutch, ...UNLISTED].flatMap((word) => [word, word.replace(/[äöü]/g, "$&e")]).map(
    fold,
  ),
);

const WORD = new RegExp(`${LETTER.source}+(?:'${LETTER.source}+)*`, "gv");
const UNSPACED_RUN = new RegExp(`[[\\p{L}\\p{M}]&&${UNSPACED.source}]+`, "gv");

export function isFunctionWord(word: string): boolean {
  return FUNCTION_WORDS.has(word);
}

/** The words of a folded query that say what it is about. */
export function keywords(query: string): string[] {
  const words = (query.match(WORD) ?? [])
    .filter((word) => !isFunctionWord(word))
    .flatMap((word) => word.replace(/'(s|ll|re|ve)$/, "").split("'"))
    .filter((word) => !isFunctionWord(word) && (word.length > 1 || /\d/.test(word)));
  return [...new Set(words)];
}

/** Each two neighbouring characters of unspaced text, where words cannot be told apart. */
export function unspacedPairs(query: string): string[] {
  const pairs = (query.match(UNSPACED_RUN) ?? []).flatMap(([first = "", ...rest]) =>
    rest.length === 0 ? [first] : rest.map((char, index) => (rest[index - 1] ?? first) + char)
  );
  return [...new Set(pairs)];
}
