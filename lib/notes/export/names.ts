import { Buffer } from "node:buffer";
import { cut } from "../../common/replies.ts";

const NAME_BYTES = 255;
// Control characters, those that turn text round, and those that a file system may refuse or take for nothing.
const UNSHOWN = /[\p{Cc}\p{Cs}\p{Cn}\p{Bidi_Control}\u200b\ufeff\ufffc]/gu;
// Windows keeps these for devices and for the short forms of long names, whatever extension follows.
const RESERVED = /^(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[\d¹²³]|[^ .]{1,6}~\d)(?= ?(\.|$))/i;

/** Hands out the names in one folder: each safe on macOS, Windows and Linux, and unlike all the others. */
export class Names {
  /** For each name taken, the last number that was tried after it. */
  readonly #taken = new Map<string, number>();

  /** At most `room` characters, with the extension. Of two that are alike, the later gets a number. */
  claim(wanted: string, extension: string, room: number): string {
    const stem = portable(cut(wanted, 4 * NAME_BYTES));
    const first = fitted(stem, extension, room);
    const firstKey = keyOf(first);
    let [name, key, number] = [first, firstKey, this.#taken.get(firstKey) ?? 1];
    while (this.#taken.has(key)) {
      name = fitted(stem, ` (${++number})${extension}`, room);
      key = keyOf(name);
    }
    this.#taken.set(key, 1).set(firstKey, number);
    return name;
  }
}

/** Without what would hide a file, or keep Obsidian from linking to it. */
export function linkable(name: string): string {
  return portable(name.replace(/[#^]/g, " ").replaceAll("[", "(").replaceAll("]", ")")).replace(/^[. ]+/, "");
}

/** Such as `["photo", ".jpg"]`. */
export function splitExtension(name: string): [string, string] {
  const extension = /(?<=.)\.[\w-]{1,12}$/.exec(name)?.[0] ?? "";
  return [name.slice(0, name.length - extension.length), extension];
}

function portable(name: string): string {
  return name.replace(/[\t-\r*?<>]/g, " ").replace(UNSHOWN, "").replace(/:(?=\s)/g, " -")
    .replace(/[/\\:|]/g, "-").replaceAll('"', "'").replace(/\s+/g, " ").trim().normalize("NFC");
}

function fitted(stem: string, ending: string, room: number): string {
  for (let length = Math.min(stem.length, room - ending.length);; length--) {
    const kept = cut(stem, length).replace(/[. ]+$/, "") || "Untitled";
    const name = (kept + ending).replace(RESERVED, "$&_");
    // Some file systems store an accent apart from its letter, which takes more bytes.
    const bytes = Math.max(Buffer.byteLength(name), Buffer.byteLength(name.normalize("NFD")));
    if (length <= 0 || (name.length <= room && bytes <= NAME_BYTES)) return name;
  }
}

/** The same for any two names that some file system takes for one. */
function keyOf(name: string): string {
  return name.replace(/\p{Default_Ignorable_Code_Point}/gu, "").normalize("NFD").toLowerCase().toUpperCase()
    .normalize("NFD");
}
