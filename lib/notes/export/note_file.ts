import { relative } from "node:path/posix";
import type { Block, Span } from "../document/model.ts";
import { paragraph, plainSpans, spanGroups } from "../document/spans.ts";
import { toExportMarkdown } from "../document/to_export_markdown.ts";
import { type Content, identifierInLink, type Note } from "../model.ts";
import type { ExportedAttachments } from "./attachments.ts";
import type { Layout, PlacedNote } from "./layout.ts";

const WHY_NO_TEXT: Partial<Record<Content["state"], string>> = {
  locked: "This note is locked, so its text is not exported. Remove its lock in Notes to export it.",
  undecodable: "This note's stored body could not be decoded, so its text is not exported.",
  not_downloaded:
    "This note has not been downloaded, so text may be missing. Open it in Notes to download it.",
};

export interface NoteFile {
  text: string;
  /** What the export lacks of this note, in sentences. */
  gaps: string[];
}

/** A note whose text cannot be read still gets its file, which says so, so that links to it lead somewhere. */
export async function noteFileOf(
  layout: Layout,
  placed: PlacedNote,
  content: Content,
  attachments: ExportedAttachments,
): Promise<NoteFile> {
  const { note, directory } = placed;
  const { document, state, warnings } = content;
  const embedded = embeddedIn(document.blocks);
  for (const span of embedded) await attachments.copy(span);
  const body = document.blocks.map((block) => withSpans(block, (span) => attachments.spansFor(span)));
  const why = WHY_NO_TEXT[state];
  if (why && body.length === 0) body.push(paragraph(plainSpans(note.name.replaceAll("\n", " ")), "title"));
  if (why) body.push(paragraph([]), paragraph([{ text: why, italic: true }]));

  const fromHere = (path: string): string => relative(`/${directory.path}`, `/${path}`);
  const fileOfNote = (url: string): string | undefined => {
    const path = layout.pathOf(identifierInLink(url) ?? "");
    return path && fromHere(path);
  };
  const markdown = toExportMarkdown({ blocks: body.concat(attachments.appendix) }, {
    attachment(id) {
      const target = attachments.targetOf(id);
      const path = target && ("path" in target ? fromHere(target.path) : fileOfNote(target.url));
      return path ? { path } : target;
    },
    note: fileOfNote,
  });
  return {
    text: frontMatter(note, embedded) + (markdown && `\n${markdown}\n`),
    gaps: [...why ? [why] : warnings, ...attachments.gaps],
  };
}

function withSpans(block: Block, change: (span: Span) => Span[]): Block {
  if (!spanGroups(block).some((spans) => spans.some(({ embed }) => embed))) return block;
  return block.kind === "table"
    ? { ...block, rows: block.rows.map((row) => row.map((cell) => cell.flatMap(change))) }
    : { ...block, spans: block.spans.flatMap(change) };
}

function embeddedIn(blocks: Block[]): Span[] {
  const embedded: Span[] = [];
  for (const block of blocks) {
    for (const spans of spanGroups(block)) for (const span of spans) if (span.embed) embedded.push(span);
  }
  return embedded;
}

function frontMatter({ id, createdAt, modifiedAt, pinned }: Note, embedded: Span[]): string {
  const tags = new Set(
    embedded.filter(({ embed }) => embed?.kind === "tag").map(({ text }) => text.slice(1)),
  );
  const date = (ms?: number): string =>
    ms === undefined ? "null" : `${new Date(ms).toISOString().slice(0, -5)}Z`;
  return `---
id: ${quoted(id)}
created: ${date(createdAt)}
modified: ${date(modifiedAt)}
tags: [${[...tags].map(quoted).join(", ")}]
pinned: ${pinned}
---
`;
}

/** A JSON string is a YAML one, but for the characters that YAML forbids or takes for a line break. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
