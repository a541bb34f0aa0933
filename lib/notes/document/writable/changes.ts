import type { Block } from "../model.ts";
import { isBlankLine, isHeading } from "../spans.ts";

/** What can come out other than asked, and the warning for each. */
export const WARNINGS = {
  heading:
    "Headings (# and ##) were written as large bold text, because a script cannot set heading styles in Notes.",
  subheading: "A subheading (### or deeper) was written as bold text.",
  checklist:
    "Checklist items were written as text with ☐ and ☑, because a script cannot make a real checklist.",
  tag:
    "#words were written as plain text, because a script cannot make real tags. Look for them with `search`, not `tag`.",
  quote: "A block quote was written as ordinary text.",
  highlight: "Highlighted text was written without its highlight.",
  font: "Text in another font was written in the usual one.",
  image:
    "Pictures cannot be added by script. Each was written as its name, with a link if it has a web address.",
  attachment: "Attachments cannot be added or copied by script: only their names were written.",
  mention: "A mention was written as plain text.",
  calculation: "A calculation was written as plain text, which no longer updates.",
  note_link: "A link to a note was written as an ordinary link.",
  missing: "An attachment or tag that could not be read was written as text in square brackets.",
  divider: "A divider was written as a line of text.",
  softBreak:
    "A line break inside a paragraph (<br>) became a new paragraph. Several lines of one list item were joined with spaces.",
  cellLink: "Notes drops links in table cells, so their addresses were written as text.",
  link: "A link that is incomplete or could run code was not made; its address was written as text.",
  indent: "Tabs and indentation outside lists were written as no-break spaces.",
  listLevel: "An indented list item had no parent item above it, so it is now indented less.",
  listText:
    "Some list items were written as text that starts with their number or bullet. Notes starts each list at 1, " +
    "ends it at any line that is not an item, and cannot mix numbers and bullets at one level.",
  listMarker: "A nested list that mixed dashes and bullets was written with one of them.",
  listAlign: "A list item lost its alignment.",
  cellAlign: "Table cells lost their alignment.",
  listGap: "A blank line was put between two lists, which Notes would otherwise join.",
  direction: "A right-to-left table was written left to right.",
  control: "Control characters, which are invisible, were left out.",
  // Only for a shortcut:
  typedTag: "#words in the body were written as plain text. For real tags, use add_tags.",
  inlineCode: "Code inside a line was written in the usual font.",
  codeStyle: "Bold, italic or struck text inside a block of code was written as plain code.",
  underline: "Underlined text was written without its underline.",
  baseline: "Raised or lowered text was written as ordinary text.",
  look: "Colours, fonts, text sizes and alignment were left out.",
  boldLink: "Bold text inside a link was written without the bold.",
  cellBreak: "A line break inside a table cell was written as a space.",
  listStart:
    "Some numbered items were written as text that starts with their number, because Notes starts each list at 1.",
  tableGap:
    "A blank line was put between a list and the table below it, which would otherwise damage the list.",
} as const;

export type Changes = Set<keyof typeof WARNINGS>;

/** The title on line 1 looks as it did, and so does a heading that was large bold text already. */
export function headingWarnings(blocks: Block[]): string[] {
  const headings = blocks.filter((block) => block.kind === "paragraph")
    .filter((line) =>
      isHeading(line) && !isBlankLine(line) && !(line === blocks[0] && line.style === "title")
    );
  const sent = headings.filter(({ storedAs }) => storedAs !== "large bold");
  return [...new Set(sent.map(({ style }) => WARNINGS[style === "subheading" ? style : "heading"]))];
}
