import assert from "node:assert/strict";
import { openNotes } from "../support/notes.ts";
import { isLong, runs } from "../support/random.ts";

Deno.test("a long run of combining marks in a title or a body stops no search, sort or look-up", async () => {
  // Marks of two classes, which normalising has to sort; the second pair is not dropped as an accent.
  const marks = ["\u0301\u0323", "\u20d0\u20e8", "\uff9e\u0334"].map((pair) =>
    pair.repeat(runs(200_000, 40_000))
  );
  await using notes = await openNotes({
    notes: [...marks.map((run) => ({ title: `Z${run}`, lines: [`Z${run}`, `a${run} needle`] })), "Kim’s"],
  });
  const results = await notes.all("notes_search", { query: "needle", sort: "name_asc" });
  assert.deepEqual(results.map(({ snippet }) => snippet.includes("needle")), [true, true, true]);
  assert.equal((await notes.get("kim's")).name, "Kim’s");
  await notes.fails("notes_get", { identifier: "nothing" }, "not_found");
  assert.ok((await notes.get(results[0].id)).nextOffset > 30_000);
});

Deno.test(
  "a note with 5,000 tags lists beside others, and its body is read to the end",
  { ignore: !isLong },
  async () => {
    const tags = Array.from({ length: 5_000 }, (_, i) => `subject${i}`);
    await using notes = await openNotes({ notes: ["Plain", ["Tagged", ...tags.map((tag) => ({ tag }))]] });
    const { results: [tagged, plain] } = await notes.call("notes_query_where", { sort: "name_desc" });
    assert.deepEqual([tagged.name, tagged.tags[0], tagged.tagCount, plain.name], [
      "Tagged",
      "subject0",
      5_000,
      "Plain",
    ]);
    assert.deepEqual(await notes.names("notes_query_where", { tag: "subject4999" }), ["Tagged"]);
    let body = "";
    for (let offset = 0; offset !== undefined;) {
      const part = await notes.get("Tagged", { offset });
      assert.ok(part.body);
      [body, offset] = [body + part.body, part.nextOffset];
    }
    assert.equal(body, ["Tagged", ...tags.map((tag) => `#${tag}`)].join("\n"));
  },
);
