import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readTicks } from "../../lib/notes/store/blobs/text_object.ts";
import { readUnwrappedContent } from "../../lib/notes/store/content.ts";

const message = (field, bytes) => [field * 8 + 2, bytes.length, ...bytes];
const LAYOUTS = [[], [8, 100], ...[0, 1].map((done) => [8, 103, ...message(5, [16, done])])];

Deno.test("the quick reading of a checklist, where it answers, agrees with the whole content", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab \n\n\ufffc"), minLength: 1, maxLength: 4 });
  let withItems = 0;
  fc.assert(
    fc.property(fc.array(fc.tuple(text, fc.constantFrom(...LAYOUTS)), { maxLength: 6 }), (runs) => {
      const bytes = Uint8Array.from([
        ...message(2, new TextEncoder().encode(runs.map(([text]) => text).join(""))),
        ...runs.flatMap(([text, layout]) => message(5, [8, text.length, ...message(2, layout)])),
      ]);
      const ticks = readTicks(bytes);
      if (!ticks) return;
      const items = readUnwrappedContent(bytes, undefined).document.blocks
        .filter(({ style }) => style === "checklist");
      assert.deepEqual(ticks, items.map(({ done }) => Boolean(done)));
      if (items.length > 0) withItems++;
    }),
    { seed: 1, numRuns: 3000 },
  );
  assert.ok(withItems > 100);
});
