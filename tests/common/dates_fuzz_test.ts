import assert from "node:assert/strict";
import * as fc from "fast-check";
import { formatWhen, parseDue, parseFilterDate, parsePastDate } from "../../lib/common/dates/dates.ts";
import { ToolError } from "../../lib/common/errors.ts";
import { MEANINGS, phrasesOf, REFUSALS } from "./dates_phrases.ts";
import { runs } from "../support/random.ts";

const PHRASES = [...phrasesOf(MEANINGS), ...phrasesOf(REFUSALS)].map(([text]) => text);
const phrase = fc.constantFrom(...PHRASES);
const word = fc.constantFrom(...PHRASES.flatMap((text) => text.split(" ")));
const splinter = fc.oneof(
  fc.constantFrom(..."0123456789.:-/, +"),
  fc.string({ unit: "binary", maxLength: 2 }),
  word,
);
const text = fc.oneof(
  fc.tuple(phrase, fc.nat(30), fc.nat(2), splinter)
    .map(([text, at, length, added]) => text.slice(0, at) + added + text.slice(at + length)),
  fc.tuple(phrase, fc.nat(99)).map(([text, number]) => text.replace(/\d\d?/, number)),
  fc.array(word, { maxLength: 5 }).map((words) => words.join(" ")),
  fc.tuple(splinter, fc.nat(300)).map(([part, times]) => `in ${part.repeat(times)}`),
  fc.string({ unit: "binary" }),
);
const now = fc.tuple(
  fc.integer({ min: Date.UTC(2020, 0), max: Date.UTC(2040, 0) }),
  fc.constantFrom("UTC", "Europe/Amsterdam", "America/Santiago", "Australia/Lord_Howe"),
).map(([ms, zone]) => Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(zone));

Deno.test("random or mutated texts give a date that reads back the same, or a clear error", async () => {
  let understood = 0;
  const parser = fc.constantFrom(parseDue, parseFilterDate, parsePastDate);
  const property = fc.property(text, now, parser, (text, now, parse) => {
    let shown;
    try {
      shown = formatWhen(parse(text, now, "when"));
    } catch (error) {
      assert.ok(error instanceof ToolError && error.code === "invalid_argument", error);
      assert.match(error.message, /^when: ".*" .+\. Write .+\.$/s);
      return;
    }
    understood++;
    assert.equal(formatWhen(parse(shown, now, "when")), shown);
  });
  await fc.assert(property, { seed: 1, numRuns: runs(10_000) });
  assert.ok(understood > runs(1000), `only ${understood} were understood`);
});

Deno.test("a stray word anywhere in a phrase is never skipped", () => {
  const now = Temporal.ZonedDateTime.from("2026-12-23T14:20[UTC]");
  for (const [text] of phrasesOf(MEANINGS)) {
    const words = text.split(" ");
    for (let at = 0; at <= words.length; at++) {
      const spoiled = words.toSpliced(at, 0, "not").join(" ");
      assert.throws(() => parseDue(spoiled, now, "when"), ToolError, spoiled);
    }
  }
});
