// What `setup` asks of each operation, and what the store must then show.
import type { MarkdownFeature } from "../../notes/app/shortcut/features.ts";
import type { Address, Operation, ShortcutRequest } from "../../notes/app/shortcut/request.ts";
import { fromMarkdown } from "../../notes/document/from_markdown.ts";
import { lossesBetween } from "../../notes/document/losses.ts";
import type { Block, Span } from "../../notes/document/model.ts";
import { isBlankLine, splitAtSoftBreaks, textOf, trimSpans } from "../../notes/document/spans.ts";
import { toMarkdown } from "../../notes/document/to_markdown.ts";
import { type ShortcutMarkdown, toShortcutMarkdown } from "../../notes/document/to_shortcut_markdown.ts";
import type { Library } from "../../notes/library/library.ts";
import type { Note } from "../../notes/model.ts";

const ABOVE_GAP = "An empty line follows";
/** What `toShortcutMarkdown` relies on for any text. */
const TEXT = String.raw`**bold** *italic* ~~struck~~ é東
\*no stars\* \[no link\] \<b> a_b_c \&amp; 1 \\ 2
${ABOVE_GAP}

end`;
const SAMPLES: Record<MarkdownFeature | "text", string> = {
  text: TEXT,
  checklists: "- [x] ticked\n- [ ] open\n\n- [ ] apart",
  bullets: "* one\n* two",
  dashes: "- one\n- two",
  numbers: "1. first\n2. second",
  nesting: "- [ ] top\n  - [x] inner\n    - [ ] innermost\n- top\n  - inner",
  headings: "# Title\n## Heading\n### Subheading",
  links: "[link](https://example.com/page?a=1&b=2)",
  // The header is bold in case Notes makes it so.
  tables: "| **A** | **B** |\n| --- | --- |\n| 1 | 2 |\n| | 4 |",
  code: "```\nif (a < b)\n  *c*\n```",
  dividers: "above\n\n---",
};
export type Sample = keyof typeof SAMPLES;
export const [TAG, OTHER_TAG] = ["setup-trial", "setup-trial-2"];

/** Appending comes late, when the note holds a tag and a file that it must keep. */
export const TRIAL_ORDER: Operation[] = [
  "addTags",
  "removeTags",
  "pin",
  "unpin",
  "attach",
  "append",
  "create",
];

/** A note as the store shows it. */
export interface StoredNote {
  blocks: Block[];
  tags: string[];
  pin: boolean;
  attachments: number;
}

export interface Experiment {
  request: ShortcutRequest;
  /** The operation whose effect this one takes back. */
  needs?: Operation;
  /** What is wrong with the scratch note, or with the library, as the end of a sentence. */
  problem(after: StoredNote, before: StoredNote, library: Library): string | undefined;
}

export const EMPTY: StoredNote = { blocks: [], tags: [], pin: false, attachments: 0 };

export function storedNote(library: Library, note: Note | undefined): StoredNote {
  if (!note) return EMPTY;
  const { document: { blocks }, attachments } = library.contentOf(note);
  const tags = library.digestOf(note).tags.map(({ name }) => name.toLowerCase()).sort();
  return { blocks, tags, pin: note.pinned, attachments: attachments.length };
}

/** Each can be repeated: it is judged against the note as it was just before. `made` goes into the new note. */
export function experimentsOn(note: Address, made: MarkdownFeature[]): Record<Operation, Experiment> {
  const added = toShortcutMarkdown(fromMarkdown(TEXT));
  // Whichever of these two lines Notes puts first, the new note is known by it, and cleared away.
  const title = `${note.title} new`;
  const samples: Sample[] = ["text", ...made];
  const body = samplesOf("New", samples, `${note.title} text`);
  const file = { name: "setup.txt", bytes: new TextEncoder().encode("A file to try attaching with.\n") };
  const setting = (request: ShortcutRequest, wanted: Partial<StoredNote>, needs?: Operation): Experiment => (
    { request, needs, problem: (after, before) => difference(after, { ...before, ...wanted }) }
  );
  return {
    addTags: setting({ operation: "addTags", note, tags: [TAG, OTHER_TAG] }, { tags: [TAG, OTHER_TAG] }),
    removeTags: setting({ operation: "removeTags", note, tags: [TAG] }, { tags: [OTHER_TAG] }, "addTags"),
    pin: setting({ operation: "pin", note }, { pin: true }),
    unpin: setting({ operation: "unpin", note }, { pin: false }, "pin"),
    attach: {
      request: { operation: "attach", note, file },
      problem: (after, before) => difference(after, { ...before, attachments: before.attachments + 1 }),
    },
    append: {
      request: { operation: "append", note, markdown: added.markdown },
      problem: (after, before) =>
        difference(after, { ...before, blocks: [...before.blocks, ...added.document.blocks] }) ??
          lostGap(after),
    },
    create: {
      request: { operation: "create", title, markdown: body.markdown },
      problem(_after, _before, library) {
        const made = library.live.find(({ name }) => name === title);
        if (!made) return "no note has the new title as its first line";
        const stored = storedNote(library, made);
        const blocks = [...fromMarkdown(`# ${title}`).blocks, ...body.document.blocks];
        return difference(stored, { ...EMPTY, blocks }) ??
          samples.map((sample) => problemWith("New", sample, stored)).find(Boolean);
      },
    },
  };
}

/** The samples, each between two lines of its own, so that each is judged alone. `round` sets them apart from earlier ones. */
export function samplesOf(round: string, samples: Sample[], firstLine?: string): ShortcutMarkdown {
  const lines = samples.flatMap((sample) =>
    // Our Markdown has only round bullets.
    fromMarkdown(marksAround(round, sample).join(`\n${SAMPLES[sample]}\n`)).blocks.map((line): Block =>
      line.kind === "paragraph" && line.style === "bullet" && sample !== "bullets"
        ? { ...line, style: "dash" }
        : line
    )
  );
  return toShortcutMarkdown({ blocks: [...firstLine ? fromMarkdown(firstLine).blocks : [], ...lines] });
}

/** What is wrong with one of them, as the end of a sentence. */
export function problemWith(round: string, sample: Sample, { blocks }: StoredNote): string | undefined {
  const found = { ...EMPTY, blocks: sampleIn(blocks, round, sample) };
  if (found.blocks.length === 0) return "its lines did not arrive";
  const wanted = { ...EMPTY, ...samplesOf(round, [sample]).document };
  const [loss] = lossesBetween(wanted, found);
  return difference(found, wanted) ?? (loss && `the note lacks ${loss}`) ??
    (sample === "text" ? lostGap(found) : undefined);
}

/** Whether it has its own empty lines, and no others. */
export function keepsSpacing(round: string, sample: Sample, { blocks }: StoredNote): boolean {
  const gaps = (lines: Block[]): string => String(lines.map(isBlankLine));
  return gaps(sampleIn(blocks, round, sample)) === gaps(samplesOf(round, [sample]).document.blocks);
}

/** The lines above the first sample, which is that of "text". */
export function linesAbove(round: string, { blocks }: StoredNote): Block[] {
  return blocks.slice(0, blocks.findIndex(startsWith(marksAround(round, "text")[0])));
}

function sampleIn(blocks: Block[], round: string, sample: Sample): Block[] {
  const lines = blocks.flatMap(splitLines);
  const [start = -1, end = -1] = marksAround(round, sample).map((mark) => lines.findIndex(startsWith(mark)));
  return start < 0 ? [] : lines.slice(start, end + 1);
}

function startsWith(text: string): (line: Block) => boolean {
  return (line) => line.kind === "paragraph" && textOf(line.spans).startsWith(text);
}

function marksAround(round: string, sample: Sample): [string, string] {
  return [`${round} ${sample} begin`, `${round} ${sample} end`];
}

export function difference(found: StoredNote, wanted: StoredNote): string | undefined {
  const [lines, wantedLines] = [linesOf(found), linesOf(wanted)];
  const at = [...wantedLines, undefined].findIndex((line, index) => line !== lines[index]);
  if (at >= 0) return `the note has "${lines[at] ?? ""}" in place of "${wantedLines[at] ?? ""}"`;
  const other = (["tags", "pin", "attachments"] as const).find((key) =>
    String(found[key]) !== String(wanted[key])
  );
  return other && `the note's ${other} did not come out as asked`;
}

/** Notes may add empty lines of its own, so only the one that was asked for is looked for. */
function lostGap({ blocks }: StoredNote): string | undefined {
  const lines = blocks.flatMap(splitLines);
  const above = lines.findIndex((line) => line.kind === "paragraph" && textOf(line.spans) === ABOVE_GAP);
  const gap = lines[above + 1];
  return gap && isBlankLine(gap) ? undefined : "an empty line was dropped";
}

/** As Markdown, without empty lines, and without tags and files, which Notes puts where it likes. */
function linesOf({ blocks }: StoredNote): string[] {
  const isText = ({ embed }: Span): boolean => embed?.kind !== "tag" && embed?.kind !== "attachment";
  const lines = blocks.flatMap(splitLines).map((line) =>
    line.kind === "table" ? line : { ...line, spans: trimSpans(line.spans.filter(isText)) }
  );
  return toMarkdown({ blocks: lines.filter((line) => !isBlankLine(line)) }).split("\n");
}

/** A line break looks the same within a paragraph as between two. */
function splitLines(block: Block): Block[] {
  return block.kind === "table"
    ? [block]
    : splitAtSoftBreaks(block.spans).map((spans) => ({ ...block, spans }));
}
