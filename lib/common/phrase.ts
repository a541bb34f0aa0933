// The built-in searches can compare a whole phrase at every place in a text, so they get only so much of it.
const LONGEST_HEAD = 32;

/** Finds where `phrase` first occurs, or -1, in linear time. Its single spaces match any white space. */
export function phraseFinder(phrase: string): (text: string) => number {
  const findHead = shortFinder(phrase.slice(0, LONGEST_HEAD));
  if (phrase.length <= LONGEST_HEAD) return findHead;
  const advance = matcherOf(phrase);
  return (text) => {
    let at = findHead(text);
    if (at < 0) return -1;
    for (let matched = 0; at < text.length; at++) {
      if (!isMoreSpace(text, at)) matched = advance(matched, isSpace(text, at) ? " " : text.charAt(at));
      if (matched < phrase.length) continue;
      for (; matched > 1; at--) if (!isMoreSpace(text, at)) matched--;
      return at;
    }
    return -1;
  };
}

function shortFinder(phrase: string): (text: string) => number {
  if (!phrase.includes(" ")) return (text) => text.indexOf(phrase);
  const pattern = new RegExp(phrase.split(" ").map((word) => RegExp.escape(word)).join("\\s+"));
  return (text) => text.search(pattern);
}

/** Knuth, Morris and Pratt's step: how much of the phrase is matched after one more character. */
function matcherOf(phrase: string): (matched: number, char: string) => number {
  const fallbacks = [0, 0];
  function advance(matched: number, char: string): number {
    while (matched > 0 && phrase[matched] !== char) matched = fallbacks[matched] ?? 0;
    return phrase[matched] === char ? matched + 1 : 0;
  }
  for (let at = 1; at < phrase.length; at++) fallbacks.push(advance(fallbacks[at] ?? 0, phrase.charAt(at)));
  return advance;
}

function isSpace(text: string, at: number): boolean {
  return /\s/.test(text.charAt(at));
}

function isMoreSpace(text: string, at: number): boolean {
  return isSpace(text, at) && isSpace(text, at - 1);
}
