// What goes to disk to know a note's text by. Each hash is salted with a UUID that only Notes' store has, so that our
// files confirm no guess about a note that has been locked since.
import { shortHash } from "../../common/hash.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { Document } from "../document/model.ts";
import { bare, marksIn, plainText } from "../document/plain_text.ts";
import { mapSpans } from "../document/spans.ts";
import { type StyleCounts, styleCounts } from "../document/style_counts.ts";
import { tagsIn, withoutTagWords } from "../document/tags.ts";
import type { Library } from "../library/library.ts";
import { deepHash } from "../library/revisions.ts";
import type { Content, Note } from "../model.ts";
import type { NoteText } from "../written.ts";

const UUID = /^[\da-f-]{36}$/i;

/** A stamp is "second hash key". `key` is that of the row whose UUID is the salt; the oldest stamps have none. */
export class Salt {
  /** Without a `secret`, its row is gone or there was none, and only the date tells an edit. */
  private constructor(readonly key?: number, private readonly secret?: string) {}

  /** A note that Notes has not saved yet has no UUID, so it borrows one. */
  static for(library: Library | undefined, note: Note): Salt {
    const rows = [note, library?.folders.withId(note.folderId)?.account, library?.live.at(-1)];
    const row = rows.find((row) => UUID.test(row?.identifier ?? ""));
    return new Salt(row?.key ?? 0, row?.identifier);
  }

  static withKey(library: Library, key: number | undefined): Salt {
    if (key === undefined) return new Salt(key, "");
    const row = library.noteWithKey(key) ?? library.accounts.find((account) => account.key === key);
    return new Salt(key, row?.identifier);
  }

  static of(library: Library, stamp: string): Salt {
    const [, , key] = stamp.split(" ");
    return Salt.withKey(library, key === undefined ? key : Number(key));
  }

  hash(text: string): string | undefined {
    return this.secret === undefined ? undefined : shortHash(this.secret + text);
  }

  stamp({ modifiedAt, plaintext }: NoteText): string {
    return `${secondOf(modifiedAt)} ${this.textHash(plaintext) ?? "-"} ${this.key}`;
  }

  /** A tag may have moved, as when an undo has put it back. */
  textHash(text: string): string | undefined {
    return this.hash(this.key === undefined ? text.replace(/\s/g, "") : bare(text) + marksIn(text));
  }

  /** Of its words, wherever its tags stand. */
  wordsHash(document: Document): string | undefined {
    return this.hash(bare(withoutTagWords(plainText(document), tagsIn(document))));
  }

  deepHash(content: Content): string | undefined {
    return this.key === undefined ? deepHash(content) : this.hash(deepHash(untagged(content)));
  }

  /** With a secret number added to each count, since the counts would tell how long a title or a bold word is. */
  styles(content: Content): StyleCounts | undefined {
    const [counts, seed] = [
      styleCounts((this.key === undefined ? content : untagged(content)).document),
      this.deepHash(content),
    ];
    if (this.key === undefined || !seed) return seed ? counts : undefined;
    const offset = (style: string): number => parseInt(this.hash(seed + style)?.slice(0, 6) ?? "", 16);
    return Object.fromEntries(Object.entries(counts).map(([style, count]) => [style, count + offset(style)]));
  }
}

/** A later edit and its undo can move a note's tags, and leave their words as text. */
function untagged(content: Content): Content {
  const tags = tagsIn(content.document);
  if (tags.length === 0) return content;
  const document = mapSpans(
    content.document,
    (spans) => spans.map((span) => ({ ...span, text: withoutTagWords(span.text, tags) })),
  );
  return { ...content, document, text: bare(withoutTagWords(content.text, tags)) };
}

/** Whether this is the stamped text, whatever its date. Nothing if that cannot be told. */
export function hasText(library: Library, stamp: string, { plaintext }: NoteText): boolean | undefined {
  const hash = Salt.of(library, stamp).textHash(plaintext);
  return hash === undefined ? undefined : hash === stamp.split(" ")[1];
}

/**
 * Whether a note has not been edited since it was stamped. Undoing a later change gives it a new date, and can leave
 * the word of a tag that has moved.
 */
export function isAsStamped(
  library: Library,
  records: ItemRecords,
  stamp: string,
  now: NoteText & { id: string },
): boolean {
  const seconds = new Set([secondOf(now.modifiedAt)]);
  const restored = new Set<string>();
  const isPresent = (one: string): boolean =>
    restored.has(one) || (seconds.has(parseInt(one)) && hasText(library, one, now) !== false);
  for (const { stamp: left, sameAs } of records.get(now.id)?.toReversed() ?? []) {
    if (typeof sameAs !== "string" || !seconds.has(parseInt(String(left)))) continue;
    if (isPresent(String(left))) restored.add(sameAs);
    seconds.add(parseInt(sameAs));
  }
  return isPresent(stamp);
}

function secondOf(ms: number): number {
  return Math.floor(ms / 1000);
}
