// Short ways to write Documents, and generators of awkward ones.
import * as fc from "fast-check";
import { runs } from "../../support/random.ts";

export const spans = (content) =>
  [content].flat().filter(Boolean).map((span) => typeof span === "string" ? { text: span } : span);

export const line = (content, rest = {}) => ({
  kind: "paragraph",
  style: "body",
  indent: 0,
  quote: 0,
  spans: spans(content),
  ...rest,
});

export const table = (...rows) => ({ kind: "table", rows: rows.map((row) => row.map(spans)) });

export const doc = (...blocks) => ({ blocks: blocks.map((block) => block.kind ? block : line(block)) });

export const embed = (kind, text, rest = {}) => ({ text, embed: { kind, ...rest } });

export function check(arbitrary, claim, numRuns = 1500) {
  return fc.assert(fc.property(arbitrary, (value) => void claim(value)), { seed: 8, numRuns: runs(numRuns) });
}

const PIECES = [
  ..."ab1 *_~`[]()<>!#|\\&-+.:=\"'",
  ...[" ", "  ", "    ", "\t", "\u00a0", "\u2003", "\u2028", "\ufeff", "é", "字", "💻", "。", "word"],
  ...[
    "**",
    "__",
    "~~",
    "```",
    "~~~",
    "---",
    "- ",
    "1. ",
    "2) ",
    "# ",
    "> ",
    "[ ] ",
    "[x] ",
    "](",
    "![",
    "| --- |",
  ],
  ...[
    "<b>",
    "</b>",
    "<u>",
    "</u>",
    "<br>",
    "<hr>",
    "&amp;",
    "&#42;",
    "https://a.example/",
    "<a@b.c>",
    "<x:y>",
  ],
];
const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));

export const awkwardText = joined(PIECES, 5);
export const awkwardMarkdown = joined(
  [
    ...PIECES,
    ...Array(8).fill("\n"),
    "\n- ",
    "\n  - ",
    "\n    1. ",
    "\n1. ",
    "\n2. ",
    "\n| a |",
    "\n\n    ",
    "<pre>",
    "</pre>",
    "](x:y)",
  ],
  30,
);

const sometimes = (...values) => fc.constantFrom(undefined, undefined, undefined, ...values);
const present = (fields) =>
  fc.record(fields).map((record) =>
    Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined))
  );
const rarely = (...values) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, fc.constantFrom(...values));

const span = present({
  text: fc.oneof(awkwardText, fc.constantFrom("a", "b", " ", "a b")),
  bold: sometimes(true, true),
  italic: sometimes(true, true),
  strike: rarely(true),
  underline: rarely(true),
  code: rarely(true),
  highlight: rarely(true),
  baseline: rarely("super", "sub"),
  color: rarely("#FF0000"),
  size: rarely(24, 18, 13),
  font: rarely("Georgia"),
  link: rarely(
    "https://a.example/",
    "https://a.example/(1)?a=b&amp;c=_d_|`",
    "notes://x/a)b\\*",
    "mailto:a b@c.example",
    "javascript:alert(1)",
    "page.html",
  ),
  embed: rarely(
    { kind: "attachment", id: "A-1" },
    { kind: "attachment", id: "A-2", picture: true },
    { kind: "image", url: "https://a.example/p.png" },
    { kind: "note_link", url: "applenotes:note/1" },
    ...["tag", "mention", "calculation", "divider", "missing"].map((kind) => ({ kind })),
  ),
});

export const awkwardSpans = fc.array(span, { maxLength: 6 });

const paragraph = present({
  kind: fc.constant("paragraph"),
  style: fc.constantFrom(
    ..."body body title heading subheading mono bullet dash number number checklist".split(" "),
  ),
  indent: fc.constantFrom(0, 0, 0, 1, 1, 2, 4),
  quote: fc.constantFrom(0, 0, 0, 0, 0, 1, 2),
  done: sometimes(true),
  start: rarely(0, 1, 2, 10),
  align: rarely("center"),
  spans: fc.oneof(awkwardSpans, fc.array(span, { maxLength: 1 })),
});

const grid = fc.integer({ min: 1, max: 3 }).chain((length) =>
  fc.array(fc.array(fc.array(span, { maxLength: 2 }), { minLength: length, maxLength: length }), {
    minLength: 1,
    maxLength: 3,
  })
).map((rows) => ({ kind: "table", rows }));

export const awkwardDocument = fc.array(fc.oneof({ arbitrary: paragraph, weight: 7 }, grid), { maxLength: 7 })
  .map((blocks) => ({ blocks }));
