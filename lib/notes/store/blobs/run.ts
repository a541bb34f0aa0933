import { LIMITS } from "../../../common/limits.ts";
import type { Marks, Paragraph, ParagraphStyle } from "../../document/model.ts";
import type { Message } from "./protobuf.ts";

/** A body's pointer to an attachment row. */
export interface AttachmentPointer {
  identifier: string;
  uti: string;
}

export type ParagraphFormat = Omit<Paragraph, "kind" | "spans">;

export interface RunAttributes {
  layout: ParagraphFormat;
  marks: Marks;
  reference?: AttachmentPointer;
}

// No style at all means body, while 0 means title.
const STYLES = new Map<number | undefined, ParagraphStyle>([
  [0, "title"],
  [1, "heading"],
  [2, "subheading"],
  [3, "body"],
  [4, "mono"],
  [100, "bullet"],
  [101, "dash"],
  [102, "number"],
  [103, "checklist"],
]);
const ALIGNMENTS = new Map<number | undefined, ParagraphFormat["align"]>([[1, "center"], [2, "right"], [
  3,
  "justify",
]]);
const [BOLD, ITALIC] = [1, 2];
const MONOSPACED_FONT = /courier|menlo|monaco|mono(?!type)|consolas/i;
/** The system's, and the one that Notes gives to scripted code. */
const USUAL_FONT = /^\.|^SF(?:UI|Pro|Mono)|^Courier(?:$|-)/;

export function readAttributes(run: Message): RunAttributes {
  return {
    layout: readLayout(run.message(2)),
    marks: readMarks(run),
    reference: readReference(run.message(12)),
  };
}

export function readReference(attachment: Message | undefined): AttachmentPointer | undefined {
  return attachment && { identifier: attachment.text(1) ?? "", uti: attachment.text(2) ?? "" };
}

function readLayout(paragraph: Message | undefined): ParagraphFormat {
  const stored = paragraph?.number(1) ?? -1;
  const style = STYLES.get(stored) ?? "body";
  const layout: ParagraphFormat = {
    style,
    indent: level(paragraph?.number(4)),
    quote: level(paragraph?.number(8)),
  };
  const align = ALIGNMENTS.get(paragraph?.number(2));
  const start = paragraph?.number(7) ?? 0;
  if (style === "mono") layout.storedAs = "style";
  if (stored > 0 && stored < 1e6 && !STYLES.has(stored)) layout.unknownStyle = stored;
  if (align) layout.align = align;
  if (style === "checklist" && paragraph?.message(5)?.number(2)) layout.done = true;
  if (style === "number" && Number.isInteger(start) && start > 0 && start < 1e9) layout.start = start;
  return layout;
}

function level(stored = 0): number {
  return Math.min(LIMITS.nesting, Math.max(0, Math.trunc(stored) || 0));
}

function readMarks(run: Message): Marks {
  const font = run.message(3);
  const fontName = font?.text(1);
  const size = font?.number(2) ?? 0;
  const weight = (run.number(5) ?? 0) | (font?.number(3) ?? 0);
  const baseline = run.number(8);
  const link = run.text(9);
  const color = run.message(10);
  const marks: Marks = {};
  if (weight & BOLD) marks.bold = true;
  if (weight & ITALIC) marks.italic = true;
  if (run.number(6)) marks.underline = true;
  if (run.number(7)) marks.strike = true;
  if (baseline) marks.baseline = baseline > 0 ? "super" : "sub";
  if (run.number(14)) marks.highlight = true;
  if (link) marks.link = link;
  if (color) {
    const alpha = hexOf(color.number(4) ?? 1).replace("FF", "");
    marks.color = `#${[1, 2, 3].map((channel) => hexOf(color.number(channel))).join("")}${alpha}`;
  }
  if (size > 0 && Number.isFinite(size)) marks.size = Math.round(size * 100) / 100;
  if (fontName && MONOSPACED_FONT.test(fontName)) marks.code = true;
  if (fontName && !USUAL_FONT.test(fontName)) marks.font = fontName.replace(/^Menlo-Regular$/, "Menlo");
  return marks;
}

function hexOf(fraction = 0): string {
  return Math.round(Math.min(1, Math.max(0, fraction || 0)) * 255).toString(16).padStart(2, "0")
    .toUpperCase();
}
