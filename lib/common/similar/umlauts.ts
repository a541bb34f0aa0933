import { fold, normalized } from "../fold.ts";
import { type Forms, formsOf, formsOfAny } from "./forms.ts";
import { isFunctionWord } from "./words.ts";

// In "Mauer", "neue" and "Quelle", the ue is none.
const UMLAUT = /[äöü]|[ao]e|(?<![aeq])ue/g;
// A shorter word is too often another one without its e: "poet", "boek".
const SHORTEST_SURE = 6;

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
