import type { Attachment, AttachmentKind, Recording } from "../source.ts";
import {
  type AttachmentRow,
  type AttachmentRows,
  INLINE_UTI_PREFIX,
  type Preview,
  type StoredDetails,
  TABLE_UTI,
} from "./attachment_rows.ts";
import { readPageOrder } from "./blobs/gallery.ts";
import { decoded } from "./blobs/protobuf.ts";
import { readFragmentOrder, readRecording } from "./blobs/recording.ts";

const KINDS: [RegExp, AttachmentKind, string][] = [
  [/^com\.apple\.(paper|drawing(\.2)?|notes\.sketch)$/, "drawing", "Drawing"],
  [/^com\.apple\.notes\.gallery$/, "gallery", "Scan"],
  [/^com\.apple\.paper\.doc/, "paper_document", "Document"],
  [/^public\.url$/, "link", "Link"],
  [/audio|\.mp3$/, "audio", "Recording"],
  [/\.(png|jpeg(-2000)?|hei[cf]s?|tiff|gif|webp|bmp|avif|image)$/, "picture", "Picture"],
];

/** An attachment with everything that its rows say. */
export class StoredAttachment implements Attachment {
  readonly id: string;
  readonly uti: string;
  readonly kind: AttachmentKind;
  readonly #noun: string;
  #details?: StoredDetails;

  constructor(readonly row: AttachmentRow, private readonly rows: AttachmentRows) {
    const [, kind = "file", noun = "Attachment"] = KINDS.find(([uti]) => uti.test(row.uti)) ?? [];
    this.id = row.identifier;
    this.uti = row.uti;
    this.kind = kind;
    this.#noun = noun;
  }

  /** Read on first use, since a search asks thousands of attachments for their kind alone. */
  get details(): StoredDetails {
    return this.#details ??= this.rows.detailsOf(this.row);
  }

  get name(): string {
    const { title, media, url } = this.details;
    return title || media?.filename || url || this.#noun;
  }

  get noteKey(): number | undefined {
    return this.row.noteKey ?? this.rows.withKey(this.row.parentKey)?.noteKey;
  }

  get isPart(): boolean {
    return this.row.parentKey !== undefined;
  }

  get isInBody(): boolean {
    return this.uti === TABLE_UTI || this.uti.startsWith(INLINE_UTI_PREFIX);
  }

  parts(): StoredAttachment[] {
    const { mergeable } = this.details;
    const order = this.kind === "gallery" && mergeable ? decoded(() => readPageOrder(mergeable)) ?? [] : [];
    const pages = new Set(order.map((page) => this.rows.find(page)).filter((row) => row !== undefined));
    // Without a readable order, the rows' own order is the best guess.
    const parts = pages.size > 0 ? [...pages] : this.rows.partsOf(this.row);
    return parts.filter((row) => row !== this.row).map((row) => new StoredAttachment(row, this.rows));
  }

  /** Any that the recording's data does not name come last. */
  fragments(): StoredAttachment[] {
    const { mergeable } = this.details;
    const order =
      (mergeable && decoded(() => readFragmentOrder(mergeable)))?.map((id) => this.rows.find(id)) ?? [];
    const placeOf = ({ row }: StoredAttachment): number =>
      order.includes(row) ? order.indexOf(row) : order.length;
    return this.parts().sort((a, b) => placeOf(a) - placeOf(b));
  }

  /** Tab-indented lines are other readings of the line above. */
  recognisedText(): string {
    return this.#readings().split("\n").filter((line) => !line.startsWith("\t")).join("\n").trim();
  }

  recording(): Recording | undefined {
    const { mergeable } = this.details;
    if (this.kind !== "audio" || !mergeable?.length) return { transcript: "", summary: "" };
    return decoded(() => readRecording(mergeable));
  }

  previews(): Preview[] {
    return this.rows.previewsOf(this.row);
  }

  /** All the words by which a search finds it, without those of its parts. */
  searchableText(): string {
    const { title, media, url, summary, indexableText } = this.details;
    const recording = this.recording();
    const texts = [title, media?.filename, url, this.#readings(), recording?.transcript, recording?.summary];
    // A photo's summary holds machine labels, not its words.
    texts.push(this.kind === "picture" ? undefined : summary, indexableText);
    return [...new Set(texts.filter(Boolean))].join("\n");
  }

  #readings(): string {
    const { printedText, handwriting, summary } = this.details;
    const written = handwriting || (this.kind === "drawing" ? summary : undefined);
    return [...new Set([printedText, written].filter(Boolean))].join("\n");
  }
}
