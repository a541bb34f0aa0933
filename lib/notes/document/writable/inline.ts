import { SOFT_BREAK, type Span } from "../model.ts";
import { EM_SPACE, isBlank, merged, NO_BREAK_SPACE, runsOf, textOf, without } from "../spans.ts";
import type { Changes } from "./changes.ts";

export const INDENT = NO_BREAK_SPACE.repeat(4);
export const DIVIDER = "──────────";
/** Notes drops any other face that HTML asks for. */
const WRITABLE_FONT = "Menlo";
const OPAQUE_LENGTH = "#RRGGBB".length;
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2029\ufeff\ufffc]/u;
const LINE_BREAK = /\r\n|[\n\v\f\r\x85\u2029]/g;
// U+FFFC would stand for an attachment that is not there.
const CONTROL = /(?!\t)[\p{Cc}\ufffc]/gu;
const UNSAFE_SCHEMES = ["javascript:", "vbscript:", "data:", "blob:", "attachment:"];

/** Spans with only what a script can write. They may still hold soft breaks, tabs and runs of spaces. */
export function writableSpans(spans: Span[], changes: Changes, inCell = false): Span[] {
  if (spans.every(needsNoChange)) return spans;
  const plain = merged(spans.flatMap((span) => withoutEmbed(span, changes))).map((span) => {
    if (span.highlight) changes.add("highlight");
    const kept = span.font === WRITABLE_FONT ? span : without(span, "font");
    if (kept !== span) changes.add("font");
    const opaque = isTranslucent(span) && { color: span.color?.slice(0, OPAQUE_LENGTH) };
    return { ...without(kept, "highlight"), ...opaque, text: printable(span.text, changes) };
  });
  if (!plain.some((span) => span.link !== undefined)) return plain;
  return runsOf(plain, (span) => span.link).flatMap((run) => writableLink(run, changes, inCell));
}

function needsNoChange(span: Span): boolean {
  const { text, embed, link, highlight, font } = span;
  return !embed && link === undefined && !highlight && !font && !isTranslucent(span) &&
    !UNPRINTABLE.test(text);
}

function isTranslucent({ color = "" }: Span): boolean {
  return color.length > OPAQUE_LENGTH;
}

function printable(text: string, changes: Changes): string {
  if (!UNPRINTABLE.test(text)) return text;
  const lines = text.toWellFormed().replace(LINE_BREAK, SOFT_BREAK).replaceAll("\ufeff", "");
  const visible = lines.replace(CONTROL, "");
  if (visible !== lines) changes.add("control");
  return visible;
}

function withoutEmbed(span: Span, changes: Changes): Span[] {
  const { embed, text } = span;
  if (!embed) return [span];
  const plain = without(span, "embed");
  changes.add(embed.kind);
  switch (embed.kind) {
    case "attachment":
      return [{ ...plain, text: placeholder("attachment", text) }];
    case "divider":
      return [{ ...plain, text: DIVIDER }];
    case "note_link":
      return [{ ...plain, text: text || embed.url, link: embed.url }];
    case "image": {
      const name = { ...plain, text: placeholder("image", text) };
      if (!embed.url || /^data:/i.test(embed.url)) return [name];
      if (!span.link) return [{ ...name, link: embed.url }];
      return [name, { text: " " }, { text: embed.url, link: embed.url }];
    }
    default:
      return [plain];
  }
}

export function placeholder(noun: string, name: string): string {
  return name.trim() ? `[${noun}: ${name}]` : `[${noun}]`;
}

function writableLink(run: [Span, ...Span[]], changes: Changes, inCell: boolean): Span[] {
  const { link } = run[0];
  if (!link) return run.map((span) => without(span, "link"));
  const target = safeTarget(link);
  const address = printable(link, changes);
  const label = textOf(run).trim();
  if (target && !inCell) {
    const visible = label ? run : [...run, { text: address }];
    return visible.map((span) => ({ ...span, link: target }));
  }
  changes.add(target ? "cellLink" : "link");
  const text = run.map((span) => without(span, "link"));
  const isShown = label === address || (label !== "" && safeTarget(label) === (target ?? address));
  return isShown ? text : [...text, { text: label ? ` (${address})` : address }];
}

/** Drops what is left of a link whose words are on another line. */
export function withoutBlankLinks(line: Span[]): Span[] {
  if (!line.some((span) => span.link)) return line;
  return runsOf(line, (span) => span.link)
    .flatMap((run) => run.every(isBlank) ? run.map((span) => without(span, "link")) : run);
}

/** The address as a browser engine, and so Notes, spells it. */
function safeTarget(link: string): string | undefined {
  const url = URL.parse(/^www\./i.test(link) ? `https://${link}` : link);
  return url && !UNSAFE_SCHEMES.includes(url.protocol) ? url.href : undefined;
}

/** One line with no-break spaces wherever HTML would drop or collapse its white space. */
export function withFirmSpaces(line: Span[], changes: Changes): Span[] {
  if (!/^ | $| {2}|[\t\u2003]/.test(textOf(line))) return line;
  let isLeading = true;
  const spans = line.map((span) => {
    const edge = isLeading ? span.text.length - span.text.trimStart().length : 0;
    isLeading &&= edge === span.text.length;
    const text = (span.text.slice(0, edge).replaceAll(EM_SPACE, INDENT) + span.text.slice(edge))
      .replaceAll("\t", INDENT);
    if (text !== span.text) changes.add("indent");
    return { ...span, text };
  });
  const firm = textOf(spans).replace(
    / +/g,
    (run: string, at: number, text: string) =>
      at === 0 || at + run.length === text.length
        ? NO_BREAK_SPACE.repeat(run.length)
        : " ".padEnd(run.length, NO_BREAK_SPACE),
  );
  let offset = 0;
  return spans.map((span) => ({ ...span, text: firm.slice(offset, offset += span.text.length) }));
}
