/**
 * Where we part from CommonMark, which takes the stars out of `2*3*4` and the backslash out of `C:\dir\.git`.
 * In doubt a sign stays: a stray star can be seen and mended, and a lost one cannot.
 */
import { ASCII_PUNCTUATION, type Flanking, flanking, UNSPACED } from "./syntax.ts";

const LETTER = `[[\\p{L}\\p{N}]--${UNSPACED.source}]`;
const ONE = "(?:\\*(?!\\*)|_(?!_))";
const CODE_NAMES =
  "abs|add|aenter|aexit|aiter|all|anext|annotations|attribute|author|await|bases|bool|builtins|bytes|" +
  "call|class|contains|copy|deepcopy|del|delattr|delitem|dict|dir|doc|enter|eq|exit|file|float|format|" +
  "future|ge|get|getattr|getattribute|getitem|getstate|globals|gt|hash|iadd|import|index|init|int|iter|" +
  "le|len|lt|main|missing|mocks|mod|module|mro|mul|name|ne|neg|new|next|package|path|pow|proto|pycache|" +
  "qualname|radd|reduce|repr|reversed|rmul|set|setattr|setitem|setstate|slots|snapshots|str|sub|" +
  "tablename|tests|truediv|unicode|version|wrapped|DATE|DEV|FILE|LINE";

/** Each is tried at the start of a run of `*` or `_`. */
const NEVER_OPENS = anyOf(
  // a*b*c, (a+b)*c, x^*, .*, }_{, src/*, key:*; but *this*/*that*
  `(?<=${LETTER}|[\\)\\]\\}^.=\\|\\\\]|(?<![*_])[\\/:]|[a-z\\d]_\\*?)${ONE}`,
  // x**2, f**k; but un**believ**able
  "(?<=[a-zA-Z\\d\\)\\]\\}])(?!(?<=\\p{L}{2})\\*+\\p{L}+\\*|\\*+\\p{L}{2,}\\*)\\*+[!-\\)+-~]",
  // *.ts, */5, *-dev
  `${ONE}(?:/|\\.(?!\\.)|-[a-z])`,
  // COUNT(*), dist/**, "*", /**/, -_-
  "[*_]+[,;\\)\\]\\}]",
  `(?<=(?<around>["'\\/\\-]))[*_]+\\k<around>`,
  // **/build/**, ***-**-1234, __/__/____
  "\\*\\*/[^\\s*]*(?<=/)\\*",
  "[*_]+[\\-.\\/:][*_]+[\\-.\\/:\\d]|___+[\\-.\\/:]_",
  // __init__, a.__b__
  `__(?:${CODE_NAMES}|[a-z]+_[a-z]+)__|(?<=[.\\/])__`,
);
const NEVER_CLOSES = anyOf(
  // 2*3, a*(b+c), x^*, src/*
  `(?<!${UNSPACED.source})\\*(?:${LETTER}|\\()`,
  `(?<=[\\/^])${ONE}`,
  // 5元*2, (void*)
  "(?<=\\p{L})\\*\\d|(?<=\\(\\w{1,32})\\*\\)",
  // x**2, 2**n, src/**/a
  "(?<=[a-zA-Z\\d])\\*\\*\\d|(?<=\\d)\\*\\*[a-z]\\b",
  "(?<=/)\\*\\*/",
  // *test*.js, __a__.py, __a__()
  `(?:${ONE}|__)(?:[.\\/][a-z]|\\(\\))`,
);

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join("|"), "vy");
}

/** Whether the run of `*`, `_` or `~` from `start` to `end` can open or close emphasis. */
export function emphasisAt(line: string, start: number, end: number): Flanking {
  const before = line.slice(Math.max(0, start - 2), start);
  const { opens, closes } = flanking(line.slice(start, end), before, line.slice(end, end + 2), true);
  NEVER_OPENS.lastIndex = NEVER_CLOSES.lastIndex = start;
  return { opens: opens && !NEVER_OPENS.test(line), closes: closes && !NEVER_CLOSES.test(line) };
}

/** What may be TeX: `$a$`, `$$a$$`, `\(a\)` or `\[a\]`. The dollars of prices do not pair up like this. */
export const FORMULA =
  /(?<![\w$])(?:\$\$[^$`]+\$\$|\$(?!\s)[^$`]+(?<![\s\\])\$)(?![\w$])|\\\((?:[^\\`]|\\[^()]){1,2000}\\\)|\\\[(?![^[\]]{0,2000}(?<!\\)\])(?:[^\\`]|\\[^[\]]){1,2000}\\\]/;
const ESCAPE = new RegExp(`\\\\${ASCII_PUNCTUATION.source}`, "g");
/** A word that opens with emphasis, a link, a tag, or an escaped star. */
const MARKDOWN = /(?:^\$+|\s)[*_~]{1,3}[^\s*_~]|\]\(<?\w{1,32}:|<\/[a-z]+>|<br>|\\\*/;

/** Whether a match of `FORMULA` is one, so that nothing in it is markup. */
export function isFormula(text: string): boolean {
  if (MARKDOWN.test(text)) return false;
  const unescaped = text.replace(ESCAPE, "");
  if (/\\[a-zA-Z]/.test(unescaped)) return true;
  return !text.includes("\\_") && (text.startsWith("$") || /[=^+]|\w[*_][\w{]/.test(unescaped));
}

/** Whoever leaves one backslash of a word unescaped means them all: it is a path or a pattern. */
export function keepsBackslashes(word: string): boolean {
  return /\\[\p{L}\p{N}]/u.test(word.replace(ESCAPE, "")) || /^[A-Z]:\\(?!\\)|¯\\_\(/.test(word);
}

/** Whether the brackets at `open` and before `close` index and call something, as in `handlers[i](event)`. */
export function isCall(line: string, open: number, close: number): boolean {
  return /[\w\]]/.test(line.charAt(open - 1)) && /^\(\w*\)/.test(line.slice(close, close + 64));
}
