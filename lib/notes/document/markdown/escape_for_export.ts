/** Escapes more than our own reader needs: elsewhere markup reaches across lines, and Obsidian has more of it. */
import { escapeLineStart, reference, type Token } from "./escape.ts";
import { ENTITY, trimEndSpaces } from "./syntax.ts";

const LETTER = /[\p{L}\p{N}]/u.source;
const MARKUP = new RegExp(
  [
    /[\\`*~[\]<$]|!$|={2,}|%{2,}/.source,
    `(?<!${LETTER})_|_(?!${LETTER})`,
    `(?=${ENTITY.source})&`,
    // A tag or a heading's closing marks, and the id of a block.
    `(?<!${LETTER})#(?!\\d+(?:[\\s.,]|$))|(?<!\\S)\\^`,
  ].join("|"),
  "gu",
);
/** GFM makes a link of all this, backslashes included. */
const BARE_ADDRESS = /((?:https?:\/\/|www\.)[^\s]*)/i;
/** Most text has nothing to escape, and is spared the slower patterns. */
const SUSPECT = /[^a-zA-Z\d\xc0-\xd6\xd8-\xf6\xf8-\xff .,;?'’"()-]|[wW]\./;

/** Joins a line's tokens. `tags` are the line's real tags, which stay tags. */
export function joinEscapedForExport(tokens: Token[], tags: string[]): string {
  const line = tokens.map(({ kind, text }, index) => {
    if (kind === "label") return escaped(text, []);
    if (kind !== "text" || !SUSPECT.test(text)) return text;
    const parts = text.split(BARE_ADDRESS);
    const written = parts.map((part, at) => {
      if (at % 2 === 0) return escaped(part, tags);
      const touchesMarkup = at === parts.length - 2 && !parts.at(-1) && index < tokens.length - 1;
      return address(part, touchesMarkup, (parts[at - 1] ?? "") !== "" || index === 0);
    }).join("");
    return withSymbolsAsNumbers(written, tokens, index);
  }).join("");
  return escapeLineStart(trimEndSpaces(line), { belowTable: true });
}

/** Readers disagree whether an emoji outside a marker counts as a letter, which matters if a sign is inside. */
function withSymbolsAsNumbers(text: string, tokens: Token[], index: number): string {
  const isWord = (side: string | undefined): boolean => /[\p{L}\p{N}]/u.test(side ?? "");
  if (tokens[index - 1]?.kind === "close" && !isWord(tokens[index - 2]?.text.at(-1))) {
    text = text.replace(/^(?!\p{ASCII})\p{S}/u, reference);
  }
  if (tokens[index + 1]?.kind === "open" && !isWord(tokens[index + 2]?.text[0])) {
    text = text.replace(/(?!\p{ASCII})\p{S}$/u, reference);
  }
  return text;
}

function escaped(text: string, tags: string[]): string {
  return text.replace(MARKUP, (found: string, at: number) => {
    const isTag = found === "#" && /^#\S/.test(text.slice(at, at + 2)) &&
      tags.some((tag) => text.startsWith(tag, at));
    return isTag ? found : found.replace(/./g, "\\$&");
  });
}

/** A typed address stays clickable where it can. */
function address(text: string, touchesMarkup: boolean, isFreeAtStart: boolean): string {
  const safe = escaped(text, []);
  if (safe === text && !touchesMarkup && !text.includes("|")) return text;
  if (!touchesMarkup && isFreeAtStart && /^http[!#-;=?-[\]-_a-{}~]*$/i.test(text) && !ENTITY.test(text)) {
    return `<${text}>`;
  }
  return safe.replace(/:(?=\/\/)|(?<=www)\./gi, "\\$&");
}
