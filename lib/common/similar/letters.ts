// These scripts put no space between words.
export const UNSPACED =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/v;
export const LETTER = new RegExp(`[[\\p{L}\\p{M}\\p{N}]--${UNSPACED.source}]`, "v");

/** By character code: 1 for a letter, -1 for anything else, 0 until it is asked for. */
const kinds = new Int8Array(2 ** 16);

/** Calls `visit` with each whole word of a folded text in which the global `pattern` matches. */
export function eachWord(text: string, pattern: RegExp, visit: (word: string, index: number) => void): void {
  for (pattern.lastIndex = 0; pattern.lastIndex < text.length && pattern.test(text);) {
    let end = pattern.lastIndex;
    let start = end - 1;
    if (isLetterAt(text, start)) {
      while (start > 0 && isLetterAt(text, start - 1)) start--;
      while (end < text.length && isLetterAt(text, end)) end++;
    }
    visit(text.slice(start, end), start);
    pattern.lastIndex = end;
  }
}

function isLetterAt(text: string, index: number): boolean {
  return isLetter(text.charCodeAt(index));
}

export function isLetter(code: number): boolean {
  return (kinds[code] ||= LETTER.test(String.fromCharCode(code)) ? 1 : -1) > 0;
}
