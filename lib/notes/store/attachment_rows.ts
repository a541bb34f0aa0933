import { type PageReader, type Pages, readPages } from "../../system/paged_rows.ts";
import { asBytes, asNumber, asText, type Database } from "../../system/sqlite.ts";
import { identifierInLink } from "../model.ts";
import type { AttachmentDetails } from "../source.ts";
import { OBJECTS, type Schema } from "./schema.ts";

export const TABLE_UTI = "com.apple.notes.table";
export const INLINE_UTI_PREFIX = "com.apple.notes.inlinetextattachment.";
export const HIDDEN_LINK = "hidden note";

/** The few columns that are read for all attachments at once. */
export interface AttachmentRow {
  key: number;
  identifier: string;
  uti: string;
  noteKey?: number;
  parentKey?: number;
  /** Its key, with the save counters of the row and of its media. */
  version: string;
  /** What an inline attachment shows, and what it stands for. */
  altText?: string;
  token?: string;
}

export interface Media {
  identifier: string;
  filename: string;
  generation?: string;
}

/** The columns that are read for one attachment at a time. */
export interface StoredDetails extends AttachmentDetails {
  printedText?: string;
  handwriting?: string;
  indexableText?: string;
  mergeable?: Uint8Array;
  section?: number;
  width?: number;
  height?: number;
  imageGeneration?: string;
  pdfGeneration?: string;
  media?: Media;
}

export interface Preview {
  identifier: string;
  generation?: string;
}

/** A store's attachment rows, inline ones too. A row counts only while a body names it. */
export class AttachmentRows {
  readonly #byIdentifier = new Map<string, AttachmentRow>();
  readonly #byKey = new Map<number, AttachmentRow>();
  readonly #byParent = new Map<number, AttachmentRow[]>();
  readonly #hiddenLinks = new Set<AttachmentRow>();
  readonly #detailsSql: string;
  readonly #mediaSql: string;

  constructor(
    private readonly db: Database,
    private readonly schema: Schema,
    rows: AttachmentRow[],
  ) {
    for (const row of rows) {
      this.#byIdentifier.set(row.identifier.toUpperCase(), row);
      this.#byKey.set(row.key, row);
      const isPart = row.parentKey !== undefined && !row.uti.startsWith(INLINE_UTI_PREFIX);
      if (isPart) this.#byParent.getOrInsertComputed(row.parentKey ?? 0, () => []).push(row);
    }
    this.#detailsSql = `SELECT ${schema.columns(DETAILS)} FROM ${OBJECTS} WHERE Z_PK = ?`;
    this.#mediaSql = `SELECT ${schema.columns(MEDIA)} FROM ${OBJECTS} WHERE Z_PK = ? AND ${
      schema.is("ICMedia")
    }`;
  }

  find(identifier: string): AttachmentRow | undefined {
    const row = this.#byIdentifier.get(identifier.toUpperCase());
    if (!row || !this.#hiddenLinks.has(row)) return row;
    return { ...row, altText: HIDDEN_LINK, token: undefined, version: `${row.version} hidden` };
  }

  /** Hides the links to all other notes, and returns the keys of the notes that hold one. */
  hideLinksExceptTo(identifiers: ReadonlySet<string | undefined>): Set<number | undefined> {
    for (const row of this.#byKey.values()) {
      const target = row.token && identifierInLink(row.token);
      if (target && !identifiers.has(target)) this.#hiddenLinks.add(row);
    }
    return new Set(
      this.#hiddenLinks.values().map((row) => row.noteKey ?? this.withKey(row.parentKey)?.noteKey),
    );
  }

  withKey(key: number | undefined): AttachmentRow | undefined {
    return key === undefined ? undefined : this.#byKey.get(key);
  }

  /** A scan's pages or a recording's fragments, in row order. */
  partsOf(row: AttachmentRow): AttachmentRow[] {
    return this.#byParent.get(row.key) ?? [];
  }

  /** Changes whenever the row, its media or one of its parts does, or appears, or goes. */
  versionOf(identifier: string): string {
    const row = this.find(identifier);
    return row ? this.partsOf(row).reduce((all, part) => `${all},${part.version}`, row.version) : "";
  }

  detailsOf({ key }: AttachmentRow): StoredDetails {
    const row = this.db.first(this.#detailsSql, key) ?? {};
    return {
      title: asText(row.userTitle) || asText(row.title) || asText(row.fallbackTitle),
      url: asText(row.url),
      summary: asText(row.summary),
      printedText: asText(row.printedText),
      handwriting: asText(row.handwriting),
      indexableText: asText(row.indexableText),
      labels: asText(row.labels),
      mergeable: asBytes(row.mergeable),
      section: asNumber(row.section),
      duration: asNumber(row.duration),
      width: asNumber(row.width),
      height: asNumber(row.height),
      imageGeneration: asText(row.imageGeneration),
      pdfGeneration: asText(row.pdfGeneration),
      locked: Boolean(row.locked),
      media: this.#media(asNumber(row.media)),
    };
  }

  /** The light ones first, and of those the largest. */
  previewsOf({ key }: AttachmentRow): Preview[] {
    const { db, schema } = this;
    const columns = schema.columns({
      identifier: "ZIDENTIFIER",
      generation: "ZGENERATION",
      appearance: "ZAPPEARANCETYPE",
      width: "ZWIDTH",
      scale: "ZSCALE",
    });
    return db.all(
      `SELECT ${columns} FROM ${OBJECTS}
       WHERE ${schema.is("ICAttachmentPreviewImage")} AND ${schema.property("ZATTACHMENT")} = ?
       ORDER BY IFNULL(appearance, 0), width * IFNULL(scale, 1) DESC`,
      key,
    ).map((row) => ({ identifier: asText(row.identifier) ?? "", generation: asText(row.generation) }));
  }

  #media(key: number | undefined): Media | undefined {
    const row = key === undefined ? undefined : this.db.first(this.#mediaSql, key);
    return row && {
      identifier: asText(row.identifier) ?? "",
      filename: asText(row.filename) ?? "",
      generation: asText(row.generation),
    };
  }
}

const DETAILS = {
  userTitle: "ZUSERTITLE",
  title: "ZTITLE",
  fallbackTitle: "ZFALLBACKTITLE",
  url: "ZURLSTRING",
  summary: "ZSUMMARY",
  printedText: "ZOCRSUMMARY",
  handwriting: "ZHANDWRITINGSUMMARY",
  indexableText: "ZADDITIONALINDEXABLETEXT",
  labels: "ZIMAGECLASSIFICATIONSUMMARY",
  mergeable: "ZMERGEABLEDATA",
  section: "ZSECTION",
  duration: "ZDURATION",
  width: "ZSIZEWIDTH",
  height: "ZSIZEHEIGHT",
  imageGeneration: "ZFALLBACKIMAGEGENERATION",
  pdfGeneration: "ZFALLBACKPDFGENERATION",
  locked: "ZISPASSWORDPROTECTED",
  media: "ZMEDIA",
};

const MEDIA = { identifier: "ZIDENTIFIER", filename: "ZFILENAME", generation: "ZGENERATION" };

export function readAttachmentRows(
  db: Database,
  schema: Schema,
  earlier?: Pages<AttachmentRow>,
): PageReader<AttachmentRow> {
  const media = schema.property("ZMEDIA").replaceAll("ZMEDIA", "attachment.ZMEDIA");
  return readPages(db, {
    table: OBJECTS,
    numbers: [
      ...schema.properties("Z_OPT", "ZNOTE", "ZPARENTATTACHMENT"),
      `SELECT media.Z_OPT FROM ${OBJECTS} media WHERE media.Z_PK = ${media}`,
    ],
    texts: schema.properties("ZIDENTIFIER", "ZTYPEUTI", "ZALTTEXT", "ZTOKENCONTENTIDENTIFIER"),
    source: `FROM ${OBJECTS} attachment WHERE ${schema.is("ICAttachment", "ICInlineAttachment")}`,
    parse: ([key, version, note, parent, mediaVersion, identifier, uti, altText, token]) => ({
      key: Number(key),
      identifier: asText(identifier) ?? "",
      uti: asText(uti) ?? "",
      noteKey: asNumber(note),
      parentKey: asNumber(parent),
      version: [key, version, mediaVersion].join("."),
      altText: asText(altText),
      token: asText(token),
    }),
  }, earlier);
}
