import type { ToolError } from "../../../common/errors.ts";
import { paragraph, plainSpans } from "../../document/spans.ts";
import type { Content, Note } from "../../model.ts";
import {
  type AttachmentFiles,
  type Catalog,
  type NoteSource,
  type Words,
  wordsOfText,
} from "../../source.ts";

const NO_FILES: AttachmentFiles = {
  fileOf: () => undefined,
  croppedPageOf: () => undefined,
  previewOf: () => undefined,
};

/** The notes as Notes.app gave them at one moment: their plain text, and nothing that is attached. */
export class AppSource implements NoteSource {
  readonly #keys: Map<string, number>;

  /** `texts`, by id, lacks the notes that Notes has not given. */
  constructor(
    readonly catalog: Catalog,
    private readonly texts: Map<string, string>,
    readonly unread?: ToolError,
  ) {
    this.#keys = new Map(catalog.notes.map(({ id, key }) => [id.toLowerCase(), key]));
  }

  keyOf(id: string): number | undefined {
    return this.#keys.get(id.trim().toLowerCase());
  }

  hasSaved(id: string): boolean {
    return this.keyOf(id) !== undefined;
  }

  contentOf(note: Note): Content {
    const text = this.#textOf(note);
    const lines = text ? withoutMarks(text).replace(/\n$/, "").split("\n") : [];
    return {
      document: { blocks: lines.map((line) => paragraph(plainSpans(line))) },
      text: text ?? "",
      state: note.locked ? "locked" : text === undefined ? "undecodable" : "partial",
      warnings: [],
      attachments: [],
    };
  }

  wordsOf(note: Note): Words | undefined {
    const text = this.#textOf(note);
    return text === undefined ? undefined : wordsOfText(withoutMarks(text));
  }

  snippetOf(note: Note): string {
    const [, second] = withoutMarks(this.#textOf(note) ?? "").matchAll(/\S.*/g);
    return second?.[0] ?? "";
  }

  readerFor = (): NoteSource => this;
  flagsOf = (): undefined => undefined;
  hideLinksTo = (): Note[] => [];
  attachment = (): undefined => undefined;
  attachmentVersion = (): string => "";
  filesOf = (): AttachmentFiles => NO_FILES;
  prepare = (): Iterable<void> => [];

  #textOf(note: Note): string | undefined {
    return note.locked ? "" : this.texts.get(note.id);
  }
}

/** Each tag, table and attachment is one such mark. */
function withoutMarks(text: string): string {
  return text.replaceAll("\ufffc", "");
}
