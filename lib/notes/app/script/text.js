/** @import { AppNote } from "../jxa.ts" */
/** @import { Body, Cells } from "../protocol.ts" */

const SHORTEST_CUT = 30;
/** Notes leaves the semicolon off `&amp` and `&quot`, so one that follows them may be the text's. @type {Record<string, string>} */
const ENTITIES = { amp: "&", quot: '"', lt: "<", gt: ">", nbsp: " ", apos: "'" };

/** @param {number} ms @returns {number} */
export function secondOf(ms) {
  return Math.floor(ms / 1000);
}

/** `nameKey` of lib/common/names.ts, which a script cannot import. @param {string} name @returns {string} */
export function looseName(name) {
  return name.replace(/(?![\u{e0020}-\u{e007f}])[\p{Default_Ignorable_Code_Point}\ufffc]/gu, "")
    .replace(/\s+/g, " ").trim().replace(/\u00ab ([^\u00ab\u00bb]*) \u00bb/g, "'$1'")
    .replace(
      /[\p{Quotation_Mark}`\u00b4\u02b9-\u02bd\u2032\u2033\u2035\u2036\u05f3\u05f4\u275b-\u275e\uff40]+/gu,
      "'",
    )
    .replace(/[\p{Dash}\u2043]+/gu, "-").replace(/\u22ef/g, "\u2026")
    .normalize("NFKC").toUpperCase().toLowerCase();
}

/** Notes cuts a long title short. @param {string} one @param {string} other @returns {boolean} */
export function isSameTitle(one, other) {
  /** @param {string} cut @param {string} whole @returns {boolean} */
  const begins = (cut, whole) =>
    cut.length > SHORTEST_CUT && cut.endsWith("\u2026") &&
    looseName(whole).startsWith(looseName(cut.slice(0, -1)));
  return looseName(one) === looseName(other) || begins(one, other) || begins(other, one);
}

/** `plaintext` has only a mark for a table. @param {AppNote} note @param {Cells} cells @returns {boolean} */
export function hasCells(note, { texts, inAnyOrder }) {
  const found = (note.body().match(/<t[dh][\s>][^]*?<\/t[dh]>/g) || []).map((cell) =>
    cell.replace(/<[^>]*>/g, "").replace(/&(amp|quot|lt|gt|nbsp|apos);?|&#(x?[\da-f]+);/gi, unescaped)
  );
  /** @param {string[]} list @returns {string} */
  const joined = (list) => {
    const bare = list.map((text) => text.replace(/[\s\ufffc]/g, "").replace(/([&"]);+/g, "$1"));
    return (inAnyOrder ? bare.sort() : bare).join("\n");
  };
  return joined(found) === joined(texts);
}

/** @param {string} _entity @param {string | undefined} name @param {string} number @returns {string} */
function unescaped(_entity, name, number) {
  return name ? ENTITIES[name.toLowerCase()] || "" : String.fromCodePoint(Number(`0${number}`));
}

/** @param {AppNote} note @param {Body} body @returns {boolean} */
export function says(note, body) {
  return note.plaintext().replace(/[\s\ufffc]/g, "") === body.text;
}

/** Whether all its text has a size, and one that Notes uses at another than its usual setting. @param {AppNote} note @returns {boolean} */
export function addsSize(note) {
  const html = note.body();
  return /font-size: (?:11|15|16|21|22|29)px/.test(html) &&
    html.replace(/<span style="font-size[^]*?<\/span>/g, "").replace(/<[^>]*>/g, "").trim() === "";
}

/** A wide test, by letters and digits alone. @param {string} title @returns {(name: string) => boolean} */
export function resembles(title) {
  /** @param {string} name @returns {string} */
  const letters = (name) => name.normalize("NFKD").toUpperCase().replace(/[^\p{L}\p{N}]/gu, "");
  const key = letters(title);
  return (name) => {
    const other = letters(name);
    return other === key || (name.endsWith("\u2026") && key.startsWith(other)) ||
      (title.endsWith("\u2026") && other.startsWith(key));
  };
}
