import { basename } from "node:path";
import type { Block, Span } from "../document/model.ts";
import { paragraph, plainSpans } from "../document/spans.ts";
import type { Library } from "../library/library.ts";
import { Attachment } from "../store/attachment.ts";
import { canCopy, copiesOf, type Copy } from "./copies.ts";
import type { PlacedNote } from "./layout.ts";
import { splitExtension } from "./names.ts";

// For a file whose name has none, as a pasted picture's may not.
const EXTENSION_IN_TYPE = /\.(png|jpeg|heic|tiff|gif|webp|pdf|mp3|m4a)\b/;

/** Something that the exported note links to. With no target, it is missing. */
interface Item {
  text: string;
  picture?: boolean;
  target?: { path: string } | { url: string };
}

/** What becomes of one note's attachments. Nothing is written here. */
export class ExportedAttachments {
  readonly copies: Copy[] = [];
  /** Transcripts and recognised text. They go below the note, where they cannot break a list or table. */
  readonly appendix: Block[] = [];
  readonly gaps: string[] = [];
  readonly #items = new Map<string, Item[]>();
  readonly #targets = new Map<string, Item["target"]>();

  constructor(private readonly library: Library, private readonly placed: PlacedNote) {}

  /** A scan or a recording can be several files, each with a span of its own. */
  spansFor(span: Span): Span[] {
    if (span.embed?.kind !== "attachment") return [span];
    const { id } = span.embed;
    const items = this.#items.getOrInsertComputed(id, () => this.#read(id, span.text));
    return items.flatMap(({ text, picture, target }, index): Span[] => {
      this.#targets.set(`${id} ${index}`, target);
      const embed = { kind: "attachment", id: `${id} ${index}`, picture } as const;
      return [...plainSpans(index > 0 ? " " : ""), { ...span, text: text.replaceAll("\n", " "), embed }];
    });
  }

  /** `id` is that of a span from `spansFor`. */
  targetOf(id: string): Item["target"] {
    return this.#targets.get(id);
  }

  #read(id: string, text: string): Item[] {
    const rows = this.library.store.attachments();
    const row = rows.find(id);
    if (!row) return [this.#missing(text)];
    const attachment = new Attachment(row, rows);
    const { kind, name, details } = attachment;
    const parts = kind === "audio" ? attachment.fragments() : attachment.parts();
    if (!details.locked) this.#keepTexts(attachment, parts);
    if (kind === "gallery" && parts.length > 0) {
      return parts.flatMap((page, index) => this.#page(page, `${name}, page ${index + 1}`));
    }
    const source = this.#sourceOf(attachment);
    if (source) return [this.#file(attachment, name, source)];
    if (details.url && !details.locked && (kind === "link" || !details.media)) {
      return [{ text: name, target: { url: details.url } }];
    }
    if (kind !== "audio" || parts.length === 0) return [this.#missing(name)];
    return parts.map((part, index) =>
      this.#file(part, parts.length > 1 ? `${name}, part ${index + 1}` : name, this.#sourceOf(part))
    );
  }

  /** The page as it was cropped, and the whole photo beside it. */
  #page(page: Attachment, text: string): Item[] {
    const photo = this.#sourceOf(page);
    const cropped = page.details.locked ? undefined : this.placed.files.croppedPageOf(page);
    const shown = { ...this.#file(page, text, cropped ?? photo, text), picture: true };
    if (!cropped || !photo) return [shown];
    return [shown, { ...this.#file(page, "uncropped", photo, `${text}, uncropped`), picture: false }];
  }

  #sourceOf(attachment: Attachment): string | undefined {
    return attachment.details.locked ? undefined : this.placed.files.fileOf(attachment);
  }

  #file({ kind, row, details }: Attachment, text: string, source: string | undefined, stem?: string): Item {
    if (!source || !canCopy(source)) return this.#missing(text);
    const extension = splitExtension(basename(source))[1] || (EXTENSION_IN_TYPE.exec(row.uti)?.[0] ?? "");
    stem ??= details.media?.filename ? splitExtension(details.media.filename)[0] : text;
    const { attachments } = this.placed.directory;
    const path = attachments.newFile(stem, extension);
    const leftOut = (name: string): void =>
      void this.gaps.push(`"${name}" in "${text}" could not be copied.`);
    this.copies.push({ path: attachments.path });
    for (const copy of copiesOf(source, path, leftOut)) this.copies.push(copy);
    return { text, picture: kind === "picture" || kind === "drawing", target: { path } };
  }

  #missing(text: string): Item {
    this.gaps.push(
      `The file of "${text}" is missing or unreadable. Opening the note in Notes may download it.`,
    );
    return { text };
  }

  #keepTexts(attachment: Attachment, parts: Attachment[]): void {
    const { name } = attachment;
    const recording = attachment.recording();
    if (!recording) this.gaps.push(`The transcript of "${name}" is damaged, and is left out.`);
    const readable = [attachment, ...parts].filter(({ details }) => !details.locked);
    this.#append(
      `Text in ${name}`,
      readable.map((part) => part.recognisedText()).filter(Boolean).join("\n\n"),
    );
    this.#append(`Summary of ${name}`, recording?.summary);
    this.#append(`Transcript of ${name}`, recording?.transcript);
  }

  #append(label: string, text: string | undefined): void {
    if (!text) return;
    this.appendix.push(paragraph([]), paragraph([{ text: label.replaceAll("\n", " "), bold: true }]));
    for (const line of text.split(/\r\n?|\n/)) {
      this.appendix.push({ ...paragraph(plainSpans(line)), quote: 1 });
    }
  }
}
