import assert from "node:assert/strict";
import * as fc from "fast-check";
import { phraseFinder } from "../../lib/common/phrase.ts";
import { runs } from "../support/random.ts";

Deno.test("a phrase of any length is found where a pattern finds it, across any white space", () => {
  const words = fc.array(fc.constantFrom("a", "a", "a", "a", "aa", "b"), { maxLength: 40, size: "max" });
  const gaps = fc.array(fc.constantFrom(" ", "\n", " \t "), { minLength: 1 });
  fc.assert(
    fc.property(words, fc.nat(40), fc.boolean(), gaps, (start, repeated, isThere, gaps) => {
      const phrase = [...start, "b"];
      const text = [...phrase.slice(0, repeated), ...isThere ? phrase : start, "a"]
        .map((word, at) => gaps[at % gaps.length] + word).join("");
      assert.equal(phraseFinder(phrase.join(" "))(text), text.search(phrase.join("\\s+")));
    }),
    { seed: 1, numRuns: runs(2000) },
  );
});

Deno.test("a long phrase is found after a million characters that nearly match it", () => {
  const [text, phrase] = ["a ".repeat(500_000), `${"a ".repeat(499)}b`];
  assert.equal(phraseFinder(phrase)(text), -1);
  assert.equal(phraseFinder(phrase)(`${text}b`), text.length - 998);
});
