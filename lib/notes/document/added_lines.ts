// An edit that only adds lines can be made in place, if they are the last, and is undone by their place alone.
import { addsLook } from "./losses.ts";
import type { Block, Document } from "./model.ts";
import { isBlank, isBlankLine } from "./spans.ts";
import { tagsIn, withTags } from "./tags.ts";
import { shownLines } from "./to_markdown.ts";

/** Where the old lines stand in the new note: runs of a first line and a count. */
export type OldLines = [first: number, count: number][];

/** What `edited` has below all of `held`, if it differs in nothing else. */
export function addedAtEnd(held: Document, edited: Document): Document | undefined {
  const [old, fresh] = [shownLines(held), shownLines(edited)];
  if (fresh.length <= old.length || old.some(({ text }, at) => text !== fresh[at]?.text)) return undefined;
  const blocksOf = (lines: typeof old): Block[] => [...new Set(lines.flatMap(({ block }) => block ?? []))];
  const [above, blocks] = [blocksOf(fresh.slice(0, old.length)), blocksOf(fresh.slice(old.length))];
  // A new row is part of the last table.
  if (above.at(-1) === blocks[0] || addsLook({ blocks: above }, held)) return undefined;
  // Markdown does not show the empty lines that the note ends in.
  const spare = held.blocks.length - 1 - held.blocks.findLastIndex((block) => !isBlankLine(block));
  return {
    blocks: blocks.slice(Math.max(0, Math.min(spare, blocks.findIndex((block) => !isBlankLine(block))))),
  };
}

/** Nothing if one of them was changed or removed. */
export function oldLinesIn(fresh: Document, old: Document): OldLines | undefined {
  const wanted = countedLines(old).map((block) => JSON.stringify(block));
  const runs: OldLines = [];
  let found = 0;
  countedLines(fresh).forEach((block, at) => {
    if (JSON.stringify(block) !== wanted[found]) return;
    const last = runs.at(-1);
    if (last && last[0] + last[1] === at) last[1]++;
    else runs.push([at, 1]);
    found++;
  });
  return found === wanted.length ? runs : undefined;
}

/** After an append. */
export function oldLinesAtTop(old: Document): OldLines {
  return [[0, countedLines(old).length]];
}

/** With all of the note's tags. */
export function onlyOldLines(document: Document, runs: OldLines): Document {
  const lines = countedLines(document);
  const blocks = runs.flatMap(([first, count]) => lines.slice(first, first + count));
  const kept = new Set(tagsIn({ blocks }));
  return withTags({ blocks }, tagsIn(document).filter((tag) => !kept.has(tag)));
}

/** A later edit and its undo can move a line of tags, and drop the empty lines above the title. */
function countedLines({ blocks }: Document): Block[] {
  const isTagLine = (block: Block): boolean =>
    block.kind === "paragraph" && block.style === "body" && !isBlankLine(block) &&
    block.spans.every((span) => isBlank(span) || span.embed?.kind === "tag");
  const start = blocks.findIndex((block) => !isBlankLine(block));
  return start < 0 ? [] : blocks.slice(start).filter((block) => !isTagLine(block));
}
