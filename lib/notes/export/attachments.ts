import { basename, join } from "node:path";
import type { FileTypeResult } from "file-type";
import { convertToJpeg } from "../../system/pictures.ts";
import { scratchFolder } from "../../system/scratch.ts";
import type { Block, Span } from "../document/model.ts";
import { paragraph, plainSpans } from "../document/spans.ts";
import type { Library } from "../library/library.ts";
import type { Attachment } from "../source.ts";
import type { Destination } from "./destination.ts";
import type { PlacedNote } from "./layout.ts";
import { Names, splitExtension } from "./names.ts";

// For a file whose name has no extension and whose bytes tell none.
const EXTENSION_IN_TYPE = /\.(png|jpeg|heic|tiff|gif|webp|svg|pdf|mp3|m4a)\b/;
// Not the end of "Scan 10.30".
const REAL_EXTENSION = /^\.\d?[a-z]/i;
const SHOWN_BY_OBSIDIAN = /^\.(avif|bmp|gif|jpe?g|png|svg|webp)$/i;
const OTHER_PICTURE = /^\.(hei[cf]s?|hif|tiff?|jp[2fx]|jxl|psd|ico|dng|cr[23]|nef|arw|raf|orf|rw2)$/i;
const CONVERSION_MS = 60_000;
// In characters. Cutting the names inside a package would break it, so they get more room than others.
const LONGEST_PATH_IN_PACKAGE = 300;
const SHORTEST_NAME = 24;

/** Something that the exported note links to. With no target, it is missing. */
interface Item {
  text: string;
  picture?: boolean;
  target?: { path: string } | { url: string };
}

/** Copies one note's attachments into the export, and says how the note links to them. */
export class ExportedAttachments {
  /** Transcripts and recognised text. They go below the note, where they cannot break a list or table. */
  readonly appendix: Block[] = [];
  readonly gaps: string[] = [];
  readonly #items = new Map<string, Item[]>();
  readonly #targets = new Map<string, Item["target"]>();

  constructor(
    private readonly library: Library,
    private readonly placed: PlacedNote,
    private readonly destination: Destination,
    /** Called after each file. It throws if the export was stopped. */
    private readonly copied: () => Promise<void>,
  ) {}

  async copy({ embed, text }: Span): Promise<void> {
    if (embed?.kind !== "attachment" || this.#items.has(embed.id)) return;
    this.#items.set(embed.id, await this.#attachment(embed.id, text));
  }

  /** Once it is copied. A scan or a recording can be several files, each with a span of its own. */
  spansFor(span: Span): Span[] {
    if (span.embed?.kind !== "attachment") return [span];
    const { id } = span.embed;
    return (this.#items.get(id) ?? []).flatMap(({ text, picture, target }, index): Span[] => {
      this.#targets.set(`${id} ${index}`, target);
      const embed = { kind: "attachment", id: `${id} ${index}`, picture } as const;
      return [...plainSpans(index > 0 ? " " : ""), { ...span, text: text.replaceAll("\n", " "), embed }];
    });
  }

  /** `id` is that of a span from `spansFor`. */
  targetOf(id: string): Item["target"] {
    return this.#targets.get(id);
  }

  async #attachment(id: string, text: string): Promise<Item[]> {
    const attachment = this.library.attachmentOf(this.placed.note, id);
    if (!attachment) return [this.#missing(text)];
    const { kind, name, details } = attachment;
    const parts = kind === "audio" ? attachment.fragments() : attachment.parts();
    if (!details.locked) this.#keepTexts(attachment, parts);
    if (kind === "gallery" && parts.length > 0) {
      return inTurn(parts, (page, number) => this.#page(page, `${name}, page ${number}`));
    }
    const source = this.#sourceOf(attachment);
    if (source) return await this.#file(attachment, name, source);
    if (details.url && !details.locked && (kind === "link" || !details.media)) {
      return [{ text: name, target: { url: details.url } }];
    }
    if (kind !== "audio" || parts.length === 0) return [this.#missing(name)];
    return inTurn(
      parts,
      (part, number) =>
        this.#file(part, parts.length > 1 ? `${name}, part ${number}` : name, this.#sourceOf(part)),
    );
  }

  /** The page as it was cropped, and the whole photo beside it. */
  async #page(page: Attachment, text: string): Promise<Item[]> {
    const photo = this.#sourceOf(page);
    const cropped = page.details.locked ? undefined : this.placed.files.croppedPageOf(page);
    const shown = await this.#file(page, text, cropped ?? photo, text);
    if (!cropped || !photo) return shown;
    const whole = await this.#file(page, "uncropped", photo, `${text}, uncropped`);
    return [...shown, ...whole.map((item) => ({ ...item, picture: false }))];
  }

  #sourceOf(attachment: Attachment): string | undefined {
    return attachment.details.locked ? undefined : this.placed.files.fileOf(attachment);
  }

  /** A picture that Obsidian cannot show comes twice: as a JPEG, and as it is. */
  async #file(
    attachment: Attachment,
    text: string,
    source: string | undefined,
    stem?: string,
  ): Promise<Item[]> {
    if (!source || !canCopy(source)) return [this.#missing(text)];
    const type = await fileTypeOf(source, attachment);
    const extension = extensionFor(basename(source), type, EXTENSION_IN_TYPE.exec(attachment.uti)?.[0]);
    const filename = attachment.details.media?.filename;
    stem ??= filename ? stemOf(filename, extension) : text;
    const { attachments } = this.placed.directory;
    const path = attachments.newFile(stem, extension);
    this.destination.makeFolder(attachments.path);
    await this.#copy(source, path, text);
    const picture = SHOWN_BY_OBSIDIAN.test(extension);
    if (picture || !(attachment.kind === "picture" || OTHER_PICTURE.test(extension))) {
      return [{ text, picture, target: { path } }];
    }
    using scratch = scratchFolder();
    const jpeg = join(scratch.path, "picture.jpg");
    const whyNot = await convertToJpeg(source, jpeg, AbortSignal.timeout(CONVERSION_MS));
    if (whyNot) {
      this.gaps.push(`"${text}" was copied, but has no JPEG copy for Obsidian to show: ${whyNot}.`);
      return [{ text, target: { path } }];
    }
    const shown = attachments.newFile(stem, ".jpg");
    await this.#copy(jpeg, shown, text);
    return [{ text, picture: true, target: { path: shown } }, { text: "original", target: { path } }];
  }

  /** A file, or a package such as an .rtfd with all that is in it. */
  async #copy(source: string, path: string, text: string): Promise<void> {
    if (!Deno.lstatSync(source).isDirectory) {
      this.destination.copyFile(source, path);
      return await this.copied();
    }
    this.destination.makeFolder(path);
    const names = new Names();
    const room = LONGEST_PATH_IN_PACKAGE - path.length - 1;
    for (const name of Array.from(Deno.readDirSync(source), ({ name }) => name).sort()) {
      const inner = join(source, name);
      if (room < SHORTEST_NAME || !canCopy(inner)) {
        this.gaps.push(`"${name}" in "${text}" could not be copied.`);
      } else await this.#copy(inner, `${path}/${names.claim(...splitExtension(name), room)}`, text);
    }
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

/** One after the other, so that their names are the same on every run. */
async function inTurn(
  parts: Attachment[],
  copy: (part: Attachment, number: number) => Promise<Item[]>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (const [index, part] of parts.entries()) items.push(...await copy(part, index + 1));
  return items;
}

function nameAndExtension(filename: string): [string, string?] {
  const [name, extension] = splitExtension(filename);
  return REAL_EXTENSION.test(extension) ? [name, extension] : [filename];
}

/** The end of "Mr.Smith" is part of the name. */
function stemOf(filename: string, extension: string): string {
  const [name, own = ""] = nameAndExtension(filename);
  return own === extension || SHOWN_BY_OBSIDIAN.test(own) || OTHER_PICTURE.test(own) ? name : filename;
}

/** Its own, unless it has none, or that would show a picture which cannot be shown, or hide a PDF or one that can. */
function extensionFor(filename: string, type: FileTypeResult | undefined, declared = ""): string {
  const [, own] = nameAndExtension(filename);
  // The bytes of an SVG say only that it is XML.
  if (!type || (type.ext === "xml" && declared)) return own ?? declared;
  const real = `.${type.mime === "image/apng" ? "png" : type.ext}`;
  if (!own || (real === ".pdf" && declared === real && own.toLowerCase() !== real)) return real;
  const isPicture = type.mime.startsWith("image/");
  return isPicture && SHOWN_BY_OBSIDIAN.test(own) !== SHOWN_BY_OBSIDIAN.test(real) ? real : own;
}

/** Symbolic links are never followed: one could lead to any file, such as a hidden note's. */
function canCopy(source: string): boolean {
  try {
    const { isFile, isDirectory } = Deno.lstatSync(source);
    if (isFile) Deno.openSync(source).close();
    if (isDirectory) Array.from(Deno.readDirSync(source));
    return isFile || isDirectory;
  } catch {
    return false;
  }
}

/** What a file's bytes say that it is. Text and packages have no such mark. */
async function fileTypeOf(path: string, { kind }: Attachment): Promise<FileTypeResult | undefined> {
  const { fileTypeFromStream } = await import("file-type");
  try {
    using file = await Deno.open(path);
    const type = await fileTypeFromStream(file.readable);
    // The letters BM are all that marks a BMP, and a text can begin with them.
    return type?.ext === "bmp" && kind !== "picture" ? undefined : type;
  } catch {
    return undefined;
  }
}
