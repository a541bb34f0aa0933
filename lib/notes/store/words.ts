import { LIMITS } from "../../common/limits.ts";
import type { Tag } from "../model.ts";
import { NONE, type Words, wordsOfText } from "../source.ts";
import { StoredAttachment } from "./attachment.ts";
import { type AttachmentRow, type AttachmentRows, TABLE_UTI } from "./attachment_rows.ts";
import { decoded, required, Undecodable, unwrap } from "./blobs/protobuf.ts";
import type { AttachmentPointer } from "./blobs/run.ts";
import { readTable } from "./blobs/table.ts";
import { ATTACHMENT_MARK, readLinks, readReferences, readText } from "./blobs/text_object.ts";
import { inlineEmbed, inlineKindOf } from "./embeds.ts";

// Looking up an attachment's row, and decoding a byte of a table or recording, in bytes of a body.
const COST_OF_ROW = 1_000;
const COST_OF_MERGEABLE_BYTE = 8;

/**
 * Nothing if the body is undecodable, or if it and its attachments have more than `maxBytes` to decode.
 * `rows` is asked for only by a body that has attachments.
 */
export function readWords(
  body: Uint8Array,
  rows: () => AttachmentRows,
  maxBytes = Infinity,
): Words | undefined {
  return decoded(() => wordsIn(unwrap(body, maxBytes), rows, maxBytes));
}

/** `readWords` for a body that is unwrapped already. */
export function readUnwrappedWords(textObject: Uint8Array, rows: () => AttachmentRows): Words | undefined {
  return decoded(() => wordsIn(textObject, rows));
}

function wordsIn(textObject: Uint8Array, rows: () => AttachmentRows, maxBytes = Infinity): Words {
  const text = readText(textObject);
  return text.includes(ATTACHMENT_MARK)
    ? new WordsReader(rows(), maxBytes - textObject.length).read(textObject, text)
    : wordsOfText(text, readLinks(textObject));
}

class WordsReader {
  readonly #attached: string[] = [];
  readonly #labels: string[] = [];
  readonly #documents: string[] = [];
  readonly #tags: Tag[] = [];
  readonly #mentions: string[] = [];
  readonly #sections: number[] = [];
  readonly #seen = new Set<string>();
  #marks = 0;
  #bytes = 0;

  constructor(private readonly rows: AttachmentRows, private bytesLeft: number) {}

  read(textObject: Uint8Array, text: string): Words {
    const body = this.#text(textObject, text);
    // A table falls back on its summary when one of its cells overspends.
    this.#spend(0);
    // A copy has no room to grow, and the index keeps these for thousands of notes.
    const kept = <T>(items: T[]): readonly T[] => items.length > 0 ? items.slice() : NONE;
    return {
      body,
      attached: this.#attached.join("\n"),
      labels: this.#labels.join("\n"),
      tags: kept(this.#tags),
      mentions: kept(this.#mentions),
      sections: kept(this.#sections),
      documents: kept(this.#documents),
      identifiers: kept([...this.#seen]),
    };
  }

  #text(textObject: Uint8Array, text: string = readText(textObject)): string {
    for (const link of readLinks(textObject)) this.#attached.push(link);
    if (!text.includes(ATTACHMENT_MARK)) return text;
    const references = decoded(() => readReferences(textObject, text));
    return text.replace(/\ufffc/g, (_, index: number) => {
      if (++this.#marks > LIMITS.storedParts) throw new Undecodable();
      const reference = references?.get(index);
      return reference ? this.#standIn(reference) : " ";
    });
  }

  #standIn(reference: AttachmentPointer): string {
    const isRepeat = this.#seen.has(reference.identifier);
    this.#seen.add(reference.identifier);
    const row = this.rows.find(reference.identifier);
    if (!row) return " ";
    const inlineKind = inlineKindOf(row.uti || reference.uti);
    if (inlineKind !== undefined) return this.#inline(inlineKind, row);
    if (isRepeat) return " ";
    if (row.uti === TABLE_UTI) return this.#table(row);
    const attachment = new StoredAttachment(row, this.rows);
    this.#sections.push(attachment.details.section ?? 0);
    const isDocument = attachment.kind === "file" || attachment.kind === "paper_document";
    if (isDocument && !attachment.isPart && !attachment.details.locked) this.#documents.push(attachment.id);
    for (const part of [attachment, ...attachment.parts()]) {
      this.#seen.add(part.id);
      this.#spend(COST_OF_ROW, part.details.mergeable);
      if (part.details.locked) continue;
      const text = part.searchableText();
      this.#spend(text.length);
      this.#attached.push(text);
      // A photo's summary holds labels too.
      const { labels, summary } = part.details;
      if (part.kind === "picture") this.#labels.push(...new Set([labels || [], summary || []].flat()));
    }
    return " ";
  }

  #inline(kind: string, row: AttachmentRow): string {
    const { text, embed } = inlineEmbed(kind, row);
    if (embed.kind === "tag") {
      this.#tags.push({ name: text.slice(1), token: row.token || text.slice(1) });
    }
    if (embed.kind === "mention") this.#mentions.push(row.token ?? "");
    return embed.kind === "missing" ? " " : text;
  }

  #table(row: AttachmentRow): string {
    const { mergeable, summary = "" } = this.rows.detailsOf(row);
    this.#spend(COST_OF_ROW, mergeable);
    return decoded(() => {
      if (this.#bytes > LIMITS.inflatedBytes) throw new Undecodable();
      const { cells, work } = readTable(required(mergeable));
      this.#bytes += work;
      return cells.flat().map((cell) => cell ? this.#text(cell) : "").join("\n");
    }) ?? summary;
  }

  #spend(bytes: number, mergeable?: Uint8Array): void {
    this.bytesLeft -= bytes + COST_OF_MERGEABLE_BYTE * (mergeable?.length ?? 0);
    if (this.bytesLeft < 0) throw new Undecodable();
  }
}
