import { type Candidate, ToolError } from "../../common/errors.ts";
import { allNamed, notFound } from "../../common/names.ts";
import { writeInline } from "./markdown/write_inline.ts";
import type { Block, Document, Paragraph, Span } from "./model.ts";
import { textOf } from "./spans.ts";
import { shortened } from "./wording.ts";

const MAX_CANDIDATES = 20;

export interface Ticks {
  check?: string[];
  uncheck?: string[];
}

/** How a script writes a checklist item. */
const TYPED_BOX = /^(\s*)[☐☑]\ufe0f?(?=\s)/;

/** Whether a checklist item is ticked, be it real or typed with ☐ or ☑. Nothing for any other line. */
export function isTicked(line: Paragraph): boolean | undefined {
  if (line.style === "checklist") return line.done ?? false;
  return line.style === "mono" ? undefined : TYPED_BOX.exec(textOf(line.spans))?.[0].includes("☑");
}

/** Ticks and unticks checklist items, each named by its text. If none changes, the same document comes back. */
export function tick(document: Document, { check = [], uncheck = [] }: Ticks): Document {
  const items = document.blocks.filter((block) => block.kind === "paragraph")
    .filter((line) => isTicked(line) !== undefined).map(itemOf);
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
    if (block.kind === "table" || done === undefined || done === isTicked(block)) return block;
    if (block.style !== "checklist") {
      const at = block.spans.findIndex(({ text }) => TYPED_BOX.test(`${text} `));
      const withBox = (span: Span): Span => ({
        ...span,
        text: span.text.replace(/[☐☑]\ufe0f?/, done ? "☑" : "☐"),
      });
      return { ...block, spans: block.spans.map((span, index) => index === at ? withBox(span) : span) };
    }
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
  /** Notes may have put a tag at its end. */
  untagged: string;
}

function itemOf(line: Paragraph): Item {
  const words = (text: string): string => text.replace(TYPED_BOX, "").trim();
  const untagged = words(textOf(line.spans.filter(({ embed }) => embed?.kind !== "tag")));
  return { line, text: words(textOf(line.spans)), markdown: words(writeInline(line.spans)), untagged };
}

function onlyItem(items: Item[], text: string): Item {
  if (!text.trim()) {
    throw new ToolError("invalid_argument", "An item to check or uncheck is blank. Give its text.");
  }
  if (items.length === 0) {
    throw new ToolError("not_found", "The note has no checklist, so there is nothing to check or uncheck.");
  }
  const names = (
    item: Item,
  ): string[] => [item.text, item.markdown, item.untagged, textOf(item.line.spans).trim()];
  const candidate = ({ text, line }: Item): Candidate => ({
    name: shortened(text),
    checked: isTicked(line) ?? false,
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
    ? "They are the same, so use patch, with a line beside the right one."
    : "Give its text exactly, with the same capitals and spaces.";
  throw new ToolError(
    "ambiguous",
    `${others.length + 1} checklist items read "${shortened(text)}". ${wayOut}`,
    [item, ...others].slice(0, MAX_CANDIDATES).map(candidate),
  );
}
