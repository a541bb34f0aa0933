import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fc from "fast-check";
import { workflowFile } from "../../../lib/notes/app/shortcut/install.ts";
import { longestPlainRow } from "../../../lib/notes/app/shortcut/request.ts";
import { WORKFLOW_VERSIONS } from "../../../lib/notes/app/shortcut/workflow.ts";
import { attachmentsIn } from "../../simulated_mac/notes/content.ts";
import { READINGS } from "../../simulated_mac/shortcuts/options.ts";
import { connect } from "../../support/client.ts";
import { runs } from "../../support/random.ts";
import { GROCERIES, macWith, note } from "./support.ts";

const append = (note) => ({ operation: "append", note, markdown: "- [ ] Milk" });
const tagsOf = (mac) => attachmentsIn(mac.note("Groceries").paragraphs).flatMap(({ tag }) => tag ?? []);

for (const macOS of [26, 27]) {
  const test = (claim, body) => Deno.test(`on macOS ${macOS}, ${claim}`, body);

  test("an append adds real blocks and keeps the rest, and the store follows", async () => {
    using mac = macWith({ macOS, lagging: true, processes: true });
    const before = mac.note("Groceries");
    const markdown = "- [ ] Crème 🥛\n\n## Later\n\n---\n\n| a | b |\n| - | - |\n| c | d |";
    assert.equal(await mac.outcome({ operation: "append", note, markdown }), "done");
    assert.deepEqual(mac.note(before.id).paragraphs.slice(0, 3), before.paragraphs);

    await using server = await connect(mac.args.filter((word) => !/shortcuts$/.test(word)));
    const body = async () => (await server.call("notes_get", { identifier: before.id })).body;
    assert.doesNotMatch(await body(), /Crème/);
    mac.flush();
    assert.match(
      await body(),
      /- \[x\] Rye bread\n- \[ \] Eggs\n- \[ \] Crème 🥛\n+## Later\n+---\n+\| a \| b \|/,
    );
  });

  test("tags are added and removed, wherever they land", async () => {
    for (const tags of READINGS.tags) {
      using mac = macWith({ macOS, readings: { tags } });
      assert.equal(await mac.outcome({ operation: "addTags", note, tags: ["food", "größe", "q-3"] }), "done");
      assert.deepEqual(tagsOf(mac).sort(), ["food", "größe", "q-3"]);
      assert.equal(await mac.outcome({ operation: "removeTags", note, tags: ["food", "q-3"] }), "done");
      assert.deepEqual(tagsOf(mac), ["größe"]);
    }
  });

  test("a note is pinned and unpinned, and finding it writes nothing", async () => {
    using mac = macWith({ macOS });
    for (const [operation, pinned] of [["find", false], ["pin", true], ["find", true], ["unpin", false]]) {
      assert.equal(await mac.outcome({ operation, note }), "done");
      assert.equal(mac.note("Groceries").pinned, pinned);
    }
    assert.equal(mac.shortcuts.writes().length, 2);
  });

  test("a file is attached under its own name, even that of the request", async () => {
    using mac = macWith({ macOS });
    const bytes = new Uint8Array([0, 255, 7]);
    for (const name of ["-a b.pdf", "request.json"]) {
      assert.equal(await mac.outcome({ operation: "attach", note, file: { name, bytes } }), "done");
      assert.deepEqual(mac.library.attachment(name).content, bytes);
    }
  });

  test("a note is made from Markdown, and its title stays text", async () => {
    using mac = macWith({ macOS });
    const title = "*Plan* [a](b) <c> &amp; \\ #";
    assert.equal(await mac.outcome({ operation: "create", title, markdown: "- [x] Done" }), "done");
    const { paragraphs, folder } = mac.note(title);
    assert.deepEqual(paragraphs.map(({ style }) => style), ["title", "checklist"]);
    assert.deepEqual([folder, mac.notes().length], ["Notes", 2]);
  });

  test("no note, twins, a longer title and a scattered phrase are refused", async () => {
    const libraries = [
      [],
      [GROCERIES, GROCERIES],
      [{ ...GROCERIES, trashed: true }],
      [{ ...GROCERIES, title: "Groceries 2025" }],
      ["Groceries\nbread, not Rye"],
    ];
    for (const notes of libraries) {
      for (const search of READINGS.search) {
        using mac = macWith({ macOS, notes, readings: { search } });
        assert.equal(await mac.outcome(append(note)), "refused");
        assert.deepEqual(mac.shortcuts.writes(), []);
      }
    }
  });

  test("a title does alone, unless another title holds its words", async () => {
    using mac = macWith({ macOS, notes: ["Ideas"] });
    assert.equal(await mac.outcome(append({ title: "Ideas" })), "done");
    mac.user.create("Ideas 2025");
    assert.equal(await mac.outcome(append({ title: "Ideas" })), "refused");
    assert.equal(await mac.outcome(append({ title: "Ideas", phrase: "Milk" })), "done");
  });

  test("a title and phrase with punctuation are found, however the search reads them", async () => {
    for (const search of READINGS.search) {
      const [title, phrase] = ["🛒 Mom's list (Q3): big shop!", "see ~/a.txt, #2 and more"];
      using mac = macWith({ macOS, notes: [`${title}\n${phrase}`, "big shop\nelse"], readings: { search } });
      assert.equal(await mac.outcome(append({ title, phrase })), "done");
      assert.deepEqual(mac.shortcuts.writes().map(({ note }) => note), [mac.note(title).id]);
    }
  });

  test("a write reaches only a note with the title and the phrase, once, under every reading", async () => {
    const title = fc.constantFrom("Plan", "plan", "Plán", "Plan 2", "Plan: 2", "Planet", "?");
    const phrase = fc.constantFrom("", "red fox", "Red fox!", "fox red", "red foxes");
    const readings = fc.record(
      Object.fromEntries(Object.entries(READINGS).map(([name, all]) => [name, fc.constantFrom(...all)])),
    );
    const other = fc.record({
      title,
      lines: phrase,
      locked: fc.boolean(),
      account: fc.constantFrom("icloud", "mail"),
    });
    const fold = (text) => text.replace("á", "a").toLowerCase();
    let written = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(other, { minLength: 1, maxLength: 4 }), readings, async (notes, readings) => {
        using mac = macWith({ macOS, notes, accounts: ["icloud", "mail"], readings });
        const before = mac.notes();
        const address = { title: notes[0].title, phrase: notes[0].lines };
        mac.shortcuts.miss(before[notes.length > 2 ? 0 : notes.length - 1].id);
        if (notes.length % 2) mac.shortcuts.catchUp();
        const outcome = await mac.outcome(append(address));
        const writes = mac.shortcuts.writes();
        assert.ok(writes.length <= (outcome === "done" ? 1 : 0));
        for (const { name, text } of before.filter(({ id }) => id === writes[0]?.note)) {
          assert.equal(fold(name), fold(address.title));
          assert.ok(fold(text).includes(fold(address.phrase)));
          written++;
        }
      }),
      { seed: macOS, numRuns: runs(80, 40) },
    );
    assert.ok(written >= 10, `Only ${written} cases wrote`);
  });
}

Deno.test("the plain words of a text are whole words of it", () => {
  const cases = {
    "Mom's list": "list",
    "Ideas!": "Ideas",
    "Meeting 2025-01-05": "Meeting",
    "a (very long one) b": "very long one",
    "cut off in the mid…": "cut off in the",
    "買い物 リスト": "買い物 リスト",
    "#tag": "#tag",
  };
  for (const [text, words] of Object.entries(cases)) assert.equal(longestPlainRow(text), words);
});

Deno.test("a workflow that users have installed changes only with its version", async () => {
  const digests = {};
  for (const [form, version] of Object.entries(WORKFLOW_VERSIONS)) {
    const file = await workflowFile(Number(form));
    const uuids = [...new Set(file.match(/[\dA-F-]{36}/g))];
    const shape = file.replace(/[\dA-F-]{36}/g, (uuid) => String(uuids.indexOf(uuid))).replace(
      />\s+</g,
      "><",
    );
    digests[`${form} v${version}`] = createHash("sha256").update(shape).digest("hex").slice(0, 12);
  }
  assert.deepEqual(digests, { "26 v2": "856fd38fe936", "27 v1": "9359076c2d5f" });
});
