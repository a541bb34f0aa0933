import type { Document, Paragraph, Span } from "./model.ts";
import { isHeading } from "./spans.ts";

/** By style, how many characters have it. */
export type StyleCounts = Record<string, number>;

/** Outside tables. Each is counted so that Notes, in storing a write, may drop it but does not add it. */
export function styleCounts({ blocks }: Document): StyleCounts {
  const counts: StyleCounts = {};
  for (const line of blocks.filter((block) => block.kind === "paragraph")) {
    for (const span of line.spans.filter(({ embed }) => !embed)) {
      const { length } = span.text.replace(/\s/g, "");
      for (const [style, isOn] of Object.entries(stylesOf(line, span))) {
        counts[style] = (counts[style] ?? 0) + (isOn ? length : 0);
      }
    }
  }
  return counts;
}

export function hasMoreStyling(counts: StyleCounts, than: StyleCounts): boolean {
  return Object.entries(counts).some(([style, count]) => count > (than[style] ?? 0));
}

function stylesOf(line: Paragraph, span: Span): Record<string, unknown> {
  const { italic, strike, highlight, link } = span;
  return {
    ticked: line.style === "checklist" && line.done,
    unticked: line.style === "checklist" && !line.done,
    listed: ["bullet", "dash", "number"].includes(line.style),
    // A heading that a script writes is stored as bold text.
    bold: span.bold || isHeading(line),
    italic,
    strike,
    highlight,
    underline: span.underline && !link,
    color: span.color && span.color !== "#000000" && !link,
  };
}
