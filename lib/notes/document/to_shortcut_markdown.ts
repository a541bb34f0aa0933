/** The Markdown that Notes' own Shortcuts actions read. It is CommonMark with less in it, and shows HTML as text. */
import { append, withTitle } from "./edit.ts";
import { reference } from "./markdown/escape.ts";
import { ASCII_PUNCTUATION, ENTITY } from "./markdown/syntax.ts";
import { isDivider } from "./markdown/write_blocks.ts";
import { type Dialect, EMPTY, writeCommonMark } from "./markdown/write_commonmark.ts";
import type { Block, Document, Span } from "./model.ts";
import { plainText, titleOf } from "./plain_text.ts";
import { recogniseStyles } from "./recognise_styles.ts";
import { isHeading, paragraph, plainSpans, runsOf } from "./spans.ts";
import { checkLinkSizes, hasHashtag } from "./writable.ts";
import { type Changes, WARNINGS } from "./writable/changes.ts";
import { forShortcut } from "./writable/for_shortcut.ts";
import { closeUpLists } from "./writable/loose_lists.ts";

export interface ShortcutMarkdown {
  /** Empty if there is nothing to write, which must not be sent: an action with no text asks the user for some. */
  markdown: string;
  /** As Notes is expected to store it. Notes may add an empty line around a list, code, a divider or a table. */
  document: Document;
  /** What the note's plain text should gain, white space aside. It has no tables, as that shows U+FFFC for them. */
  text: string;
  warnings: string[];
}

const NOTES: Dialect = { inline, emptyLine: EMPTY, bullet: ({ style }) => style === "bullet" ? "*" : "-" };
const PUNCTUATION = new RegExp(ASCII_PUNCTUATION, "g");
const TARGET_MARKUP = new RegExp(`[\\\\<>\`]|(?=${ENTITY.source})&`, "g");

/** `above` is the note that this is appended to, whose last list it may join. */
export function toShortcutMarkdown(wanted: Document, above: Document = { blocks: [] }): ShortcutMarkdown {
  checkLinkSizes(wanted.blocks);
  const changes: Changes = new Set();
  const added = append(above, { blocks: closeUpLists(wanted.blocks) }).blocks.slice(above.blocks.length);
  const blocks = forShortcut(recogniseStyles({ blocks: added }).blocks, above.blocks, changes);
  if (changes.delete("tag") || blocks.some(hasHashtag)) changes.add("typedTag");
  return {
    markdown: writeCommonMark(blocks, NOTES),
    document: recogniseStyles({ blocks }),
    text: plainText({ blocks: blocks.filter(({ kind }) => kind === "paragraph") }),
    warnings: [...changes].map((change) => WARNINGS[change]),
  };
}

/** For a new note. The shortcut takes its title as plain text, so a first line with a link also stays below it. */
export function toShortcutNote(wanted: Document): ShortcutMarkdown & { title: string } {
  const title = titleOf(wanted);
  const [first, ...rest] = title ? withTitle(title, wanted).blocks : [];
  const hasLink = first?.kind === "paragraph" && first.spans.some(({ link }) => link);
  const body = toShortcutMarkdown({ blocks: hasLink ? [paragraph(first.spans), ...rest] : rest });
  const document = { blocks: [paragraph(plainSpans(title), "title"), ...body.document.blocks] };
  return { ...body, title, document };
}

/** Whether only the shortcut can make this as it is. */
export function needsShortcut(block: Block): boolean {
  return block.kind === "paragraph" &&
    (isHeading(block) || block.style === "checklist" || block.spans.some(isDivider));
}

function inline(spans: Span[]): string {
  return runsOf(spans, ({ link }) => link).map((run) => {
    const { link } = run[0];
    return link ? `[${emphasised(run)}](${target(link)})` : emphasised(run);
  }).join("");
}

function target(link: string): string {
  const written = link.replace(TARGET_MARKUP, reference);
  return /[ ()]/.test(written) ? `<${written}>` : written;
}

/** Each span has its own markers, and neighbours take turns with `*` and `_`, so that no two run together. */
function emphasised(spans: Span[]): string {
  let stars = "";
  return spans.map(({ text, bold, italic, strike }, index) => {
    stars = (stars.startsWith("*") ? "_" : "*").repeat((bold ? 2 : 0) + (italic ? 1 : 0));
    const tildes = strike ? "~~" : "";
    // White space must not stand inside a marker or at the end of a line, nor a letter outside a marker, where
    // readers look through `~~`. A character that is written as its number counts as neither.
    const edge = (char: string, ...endsLine: boolean[]): string => {
      const isSafe = stars ? char !== " " : endsLine.every((ends) => ends !== (char === " "));
      return !char || (isSafe && !strike) ? escaped(char) : reference(char);
    };
    const [, first = "", middle = "", last = ""] = /^(.?)(.*?)(.?)$/su.exec(text) ?? [];
    const [isFirst, isLast] = [index === 0, index === spans.length - 1];
    const inside = last
      ? edge(first, isFirst) + escaped(middle) + edge(last, isLast)
      : edge(first, isFirst, isLast);
    return stars + tildes + inside + tildes + stars;
  }).join("");
}

/** What Notes reads as markup is not documented, so no sign is left for it to read. */
function escaped(text: string): string {
  return text.replace(PUNCTUATION, "\\$&").replace(/[^\S ]/g, reference);
}
