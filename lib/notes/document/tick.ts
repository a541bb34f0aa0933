import { type Candidate, ToolError } from "../../common/errors.ts";
import { allNamed, notFound } from "../../common/names.ts";
import { writeInline } from "./markdown/write_inline.ts";
import type { Block, Document, Paragraph } from "./model.ts";
import { textOf } from "./spans.ts";
import { shortened } from "./wording.ts";

const MAX_CANDIDATES = 20;

export interface Ticks {
  check?: string[];
  uncheck?: string[];
}

/** Ticks and unticks checklist items, each named by its text. If none changes, the same document comes back. */
export function tick(document: Document, { check = [], uncheck = [] }: Ticks): Document {
  const items = document.blocks.filter((block) => block.kind === "paragraph")
    .filter(({ style }) => style === "checklist").map(itemOf);
  const wanted = new Map<Block, boolean>();
  for (const [texts, done] of [[check, true], [uncheck, false]] as const) {
    for (const text of texts) {
      const { line } = onlyItem(items, text);
      if (wanted.get(line) === !done) {
        throw new ToolError(
          "invalid_argument",
          `"${shortened(text)}" is in both check and uncheck. Give it in one of them.`,
        );
      }
      wanted.set(line, done);
    }
  }
  const blocks = document.blocks.map((block) => {
    const done = wanted.get(block);
    if (block.kind === "table" || done === undefined || done === (block.done ?? false)) return block;
    const { done: _, ...open } = block;
    return done ? { ...open, done } : open;
  });
  return blocks.every((block, index) => block === document.blocks[index]) ? document : { blocks };
}

interface Item {
  line: Paragraph;
  text: string;
  /** As a caller has read it. */
  markdown: string;
}

function itemOf(line: Paragraph): Item {
  return { line, text: textOf(line.spans).trim(), markdown: writeInline(line.spans).trim() };
}

function onlyItem(items: Item[], text: string): Item {
  if (!text.trim()) {
    throw new ToolError("invalid_argument", "An item to check or uncheck is blank. Give its text.");
  }
  if (items.length === 0) {
    throw new ToolError("not_found", "The note has no checklist, so there is nothing to check or uncheck.");
  }
  const names = (item: Item): string[] => [item.text, item.markdown];
  const candidate = ({ text, line }: Item): Candidate => ({
    name: shortened(text),
    checked: line.done ?? false,
  });
  const [item, ...others] = allNamed(items, text, names);
  if (!item) {
    const { candidates } = notFound(items, text, { noun: "item", names, candidate, advice: "" });
    const message = `No checklist item reads "${
      shortened(text)
    }". Give the whole text of one item, without "- [ ]".`;
    throw new ToolError("not_found", message, candidates);
  }
  if (others.length === 0) return item;
  const wayOut = others.every(({ markdown }) => markdown === item.markdown)
    ? "They are the same, so ask the user to change the right one in Notes."
    : "Give its text exactly, with the same capitals and spaces.";
  throw new ToolError(
    "ambiguous",
    `${others.length + 1} checklist items read "${shortened(text)}". ${wayOut}`,
    [item, ...others].slice(0, MAX_CANDIDATES).map(candidate),
  );
}
