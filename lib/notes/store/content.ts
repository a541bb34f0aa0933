import { counted } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { type Block, type Cell, SOFT_BREAK, type Span, type Table } from "../document/model.ts";
import { recogniseStyles } from "../document/recognise_styles.ts";
import type { Content } from "../model.ts";
import { StoredAttachment } from "./attachment.ts";
import { type AttachmentRow, type AttachmentRows, TABLE_UTI } from "./attachment_rows.ts";
import { decoded, required, Undecodable, unwrap } from "./blobs/protobuf.ts";
import type { AttachmentPointer, ParagraphFormat } from "./blobs/run.ts";
import { readTable } from "./blobs/table.ts";
import { ATTACHMENT_MARK, readTextObject, type Run } from "./blobs/text_object.ts";
import { type EmbeddedText, inlineEmbed, inlineKindOf, missingEmbed } from "./embeds.ts";

const BOUNDARY = /([\n\ufffc])/;
const BODY: ParagraphFormat = { style: "body", indent: 0, quote: 0 };

export function noContent(state: Content["state"], warning?: string): Content {
  return { document: { blocks: [] }, text: "", state, warnings: warning ? [warning] : [], attachments: [] };
}

/** Turns a stored body into a Document. Damage costs only the piece that it is in. */
export function readContent(body: Uint8Array, rows: AttachmentRows): Content {
  return decoded(() => readUnwrappedContent(unwrap(body), rows)) ?? noContent("undecodable");
}

export function readUnwrappedContent(textObject: Uint8Array, rows: AttachmentRows): Content {
  return decoded(() => new ContentReader(rows).read(textObject)) ?? noContent("undecodable");
}

class ContentReader {
  readonly #attachments = new Map<string, StoredAttachment | undefined>();
  readonly #warnings = new Set<string>();
  #complete = true;
  #missing = 0;
  #pieces = 0;
  #bytes = 0;

  constructor(private readonly rows: AttachmentRows) {}

  read(textObject: Uint8Array): Content {
    const { text, runs } = this.#textObject(textObject);
    const blocks = recogniseStyles({ blocks: this.#blocks(runs) }).blocks.map((block): Block =>
      block.kind === "paragraph" && block.style === "mono" ? { storedAs: "font", ...block } : block
    );
    if (this.#missing > 0) {
      this.#warnings.add(
        `The store lacks ${counted(this.#missing, "item")} that this note embeds, shown as [missing …]. ` +
          "Opening the note in Notes may download it.",
      );
    }
    return {
      document: { blocks },
      text,
      state: this.#complete ? "whole" : "partial",
      warnings: [...this.#warnings],
      attachments: [...this.#attachments.keys()],
    };
  }

  #textObject(bytes: Uint8Array): { text: string; runs: Run[] } {
    const textObject = readTextObject(bytes);
    if (!textObject.complete) {
      this.#damaged(
        "Part of this note's formatting is damaged: its text is shown, but styles or attachments may be missing.",
      );
    }
    return textObject;
  }

  #blocks(runs: Run[]): Block[] {
    const blocks: Block[] = [];
    // The layout of a line is that of its first character.
    let layout: ParagraphFormat | undefined;
    let spans: Span[] = [];
    let followsTable = false;
    const endLine = (keepIfEmpty: boolean): void => {
      if (keepIfEmpty || spans.length > 0) blocks.push({ kind: "paragraph", spans, ...layout ?? BODY });
      [layout, spans] = [undefined, []];
    };
    for (const run of runs) {
      for (const piece of this.#piecesOf(run)) {
        layout ??= piece === "\n" && startsEarly(run) ? BODY : run.layout;
        const table = piece === ATTACHMENT_MARK ? this.#tableRow(run.reference) : undefined;
        if (table) {
          endLine(false);
          for (const block of this.#tableBlocks(table)) blocks.push(block);
        } else if (piece === "\n") endLine(!followsTable);
        else spans.push(this.#span(piece, run));
        followsTable = table !== undefined;
      }
    }
    endLine(false);
    return blocks;
  }

  /** Each line break, each attachment, and the text between them. */
  #piecesOf({ text }: Run): string[] {
    const pieces = BOUNDARY.test(text)
      ? text.split(BOUNDARY, 2 * LIMITS.storedParts + 2).filter(Boolean)
      : [text];
    if ((this.#pieces += pieces.length) > LIMITS.storedParts) throw new Undecodable();
    return pieces;
  }

  #span(piece: string, { marks, reference }: Run): Span {
    // Pasting can leave a mark that points to nothing. Only damaged runs may have lost what it pointed to.
    if (piece !== ATTACHMENT_MARK || (!reference && this.#complete)) return { text: piece, ...marks };
    const embedded = this.#embed(reference);
    if (embedded.embed.kind === "missing") this.#missing++;
    return { ...marks, ...embedded };
  }

  #embed(reference: AttachmentPointer | undefined): EmbeddedText {
    if (!reference) return missingEmbed(reference);
    const row = this.rows.find(reference.identifier);
    const uti = row?.uti || reference.uti;
    const inlineKind = inlineKindOf(uti);
    if (inlineKind !== undefined) return inlineEmbed(inlineKind, row);
    // A table gets here only if its row is gone or it sits inside a table, which would never end.
    if (uti === TABLE_UTI) return missingEmbed(reference);
    const id = row?.identifier ?? reference.identifier;
    const attachment = this.#attachments.getOrInsertComputed(
      id,
      () => row && new StoredAttachment(row, this.rows),
    );
    if (!attachment) return missingEmbed(reference);
    const picture = attachment.kind === "picture" || attachment.kind === "drawing";
    const text = attachment.name.replaceAll("\n", " ");
    return { text, embed: { kind: "attachment", id, ...(picture && { picture }) } };
  }

  #tableRow(reference: AttachmentPointer | undefined): AttachmentRow | undefined {
    const row = reference && this.rows.find(reference.identifier);
    return row?.uti === TABLE_UTI ? row : undefined;
  }

  #tableBlocks(row: AttachmentRow): Block[] {
    const { mergeable, summary = "" } = this.rows.detailsOf(row);
    const table = decoded(() => this.#table(required(mergeable)));
    if (table) return [table];
    this.#damaged(
      "A table is damaged or not downloaded; the text of its cells is shown line by line, if known.",
    );
    const lines = ["[unreadable table]", ...summary.split("\n").filter(Boolean)];
    if ((this.#pieces += lines.length) > LIMITS.storedParts) throw new Undecodable();
    return lines.map((text) => ({ kind: "paragraph", ...BODY, spans: [{ text }] }));
  }

  #table(blob: Uint8Array): Table {
    if (this.#bytes > LIMITS.inflatedBytes) throw new Undecodable();
    const { cells, rightToLeft, work } = readTable(blob);
    this.#bytes += work;
    const table: Table = { kind: "table", rows: [], ...(rightToLeft && { rightToLeft }) };
    table.rows = cells.map((row) =>
      row.map((cell) => {
        const runs = cell ? this.#textObject(cell).runs : [];
        if (runs.some(({ layout }) => layout.align)) table.hasAlignedCells = true;
        if (runs.some(({ layout }) => layout.style !== "body" || layout.indent || layout.quote)) {
          table.hasStyledCells = true;
        }
        return this.#cell(runs);
      })
    );
    return table;
  }

  #cell(runs: Run[]): Cell {
    return runs.flatMap((run) =>
      this.#piecesOf(run).map((piece) => this.#span(piece === "\n" ? SOFT_BREAK : piece, run))
    );
  }

  #damaged(warning: string): void {
    this.#complete = false;
    this.#warnings.add(warning);
  }
}

/** macOS 27 can start a checklist item's run on the line break above it. That line is not an item. */
function startsEarly({ layout, text }: Run): boolean {
  return layout.style === "checklist" && /^\n[^\n]/.test(text);
}
