import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fold } from "../../lib/common/fold.ts";
import { findMatches } from "../../lib/notes/document/find.ts";
import { openNotes } from "../support/notes.ts";
import { runs } from "../support/random.ts";

const filler = (lines) => Array(lines).fill("Straße, œuvre und ﬁlm 😀 ".repeat(8).trim());

Deno.test("find gives the passages in place of the body, and each offset leads to its passage", async () => {
  await using notes = await openNotes({
    notes: [["Trip", ...filler(300), "Meet at Café Müller", ...filler(300), "CAFE\u0301  MULLER again"]],
  });
  const { body, matches, total, truncated } = await notes.get("Trip", { find: "cafe muller" });
  assert.deepEqual([body, total, truncated, matches.length], [undefined, 2, undefined, 2]);
  assert.equal(matches[0].text, "Meet at Café Müller");
  for (const { offset, text } of matches) {
    assert.equal((await notes.get("Trip", { offset, max_chars: text.length })).body, text);
  }
  assert.deepEqual((await notes.get("Trip", { find: "zebra" })).matches, []);
});

Deno.test("find sees what a search sees: through emphasis, escapes and links, in code, and word by word", async () => {
  await using notes = await openNotes({
    notes: [[
      "Mixed",
      [
        "the ",
        { text: "boil", bold: true },
        "er ",
        { text: "warranty", link: "https://example.com/w" },
        " ends",
      ],
      "a *starred* word",
      { style: "monospaced", text: "x = a * b[0]" },
      "lonely",
    ]],
  });
  const found = async (find) => (await notes.get("Mixed", { find })).matches.map(({ text }) => text);
  const [, styled, starred, , code] = (await notes.body("Mixed")).split("\n");
  for (const find of ["the boiler warranty ends", '"boiler warranty"', "example.com/w"]) {
    assert.deepEqual(await found(find), [styled], find);
  }
  assert.deepEqual(await found("*starred* word"), [starred]);
  assert.deepEqual(await found("a * b[0]"), [code]);
  assert.deepEqual(await found("lonely boiler"), [styled, "lonely"]);
  for (const find of ['"lonely boiler"', "lonely zebra", "(.*)+"]) {
    assert.deepEqual(await found(find), [], find);
  }
});

Deno.test("many matches come in pages", async () => {
  const lines = Array.from({ length: 400 }, (_, index) => `needle ${index}`);
  await using notes = await openNotes({ notes: [["Hay", ...lines]] });
  const texts = [];
  for (let offset = 0; offset !== undefined;) {
    const { matches, total, nextOffset } = await notes.get("Hay", { find: "NEEDLE", offset });
    assert.ok(matches.length < total);
    texts.push(...matches.map(({ text }) => text));
    offset = nextOffset;
  }
  assert.deepEqual(texts, lines);
});

Deno.test("find shows nothing of a locked note", async () => {
  await using notes = await openNotes({ notes: [{ lines: ["Vault", "secret"], locked: true }] });
  const { matches, locked } = await notes.get("Vault", { find: "secret" });
  assert.deepEqual([matches, locked], [undefined, true]);
});

Deno.test("what find shows is no ground for replacing a note", async () => {
  await using notes = await openNotes({ notes: [["Plan", "one"]] });
  await notes.get("Plan");
  notes.mac.user.append("Plan", "typed meanwhile");
  assert.equal((await notes.get("Plan", { find: "one" })).revision, undefined);
  await notes.refuses("notes_update", { identifier: "Plan", body: "Plan\ntwo", mode: "replace" }, "conflict");
});

Deno.test("every occurrence lies in a passage, and passages are whole characters and do not overlap", () => {
  const piece = fc.constantFrom(
    "ß",
    "É",
    "e\u0301",
    "😀",
    "ﬃ",
    "\u00ad",
    "한",
    " ",
    "\n",
    "x".repeat(70),
    "NÉÉDLE",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 200, size: "max" }), (pieces) => {
      const body = pieces.join("");
      let [end, count] = [0, 0];
      for (const { offset, text } of findMatches(body, "needle")) {
        assert.ok(offset >= end && body.startsWith(text, offset) && text.isWellFormed());
        assert.ok(fold(text).includes("needle"));
        end = offset + text.length;
        count += text.split("NÉÉDLE").length - 1;
      }
      assert.equal(count, pieces.filter((piece) => piece === "NÉÉDLE").length);
    }),
    { seed: 1, numRuns: runs(500) },
  );
});

Deno.test("a truncated body comes with an outline, whose offsets lead to the headings", async () => {
  await using notes = await openNotes({
    notes: [{
      title: "Manual",
      lines: [
        ...filler(250),
        { style: "heading", text: ["Care ", { text: "and", italic: true }, " repair"] },
        { style: "monospaced", text: "```" },
        { style: "monospaced", text: "# a comment" },
        "# plain text",
        { style: "subheading", text: "Filters" },
      ],
    }, { title: "Short", lines: ["text"] }],
  });
  const { outline } = await notes.get("Manual");
  assert.deepEqual(outline.map(({ heading, level }) => [heading, level]), [
    ["Manual", 1],
    ["Care and repair", 2],
    ["Filters", 3],
  ]);
  assert.equal((await notes.get("Manual", { offset: outline[2].offset })).body, "### Filters");
  assert.equal((await notes.get("Short")).outline, undefined);
});

Deno.test("an outline keeps a heading's own signs, and shows nothing of a link's target", async () => {
  const link = { text: "Mercury", link: "https://example.org/Mercury_(planet)" };
  const lines = ["2 * 3 ~ 5 [draft]", [link, " at dawn"]].map((text) => ({ style: "heading", text }));
  await using notes = await openNotes({ notes: [["Sky", ...lines]] });
  const { outline } = await notes.get("Sky", { max_chars: 5 });
  assert.deepEqual(outline.map(({ heading }) => heading), ["2 * 3 ~ 5 [draft]", "Mercury at dawn"]);
  assert.equal((await notes.get("Sky", { find: '"mercury at dawn"' })).total, 1);
});

Deno.test("of very many headings, the outline has those from the offset on, and says so", async () => {
  const lines = Array.from({ length: 6_000 }, (_, index) => ({ style: "heading", text: `Part ${index}` }));
  await using notes = await openNotes({ notes: [["Book", ...lines]] });
  const first = await notes.get("Book");
  assert.equal(first.outline[0].heading, "Part 0");
  assert.match(first.warnings[0], /6000 headings/);
  const { offset, heading } = first.outline.at(-1);
  assert.equal((await notes.get("Book", { offset, max_chars: 1 })).outline[0].heading, heading);
});
