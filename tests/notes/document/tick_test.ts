import assert from "node:assert/strict";
import { fromMarkdown } from "../../../lib/notes/document/from_markdown.ts";
import { tick } from "../../../lib/notes/document/tick.ts";
import { toMarkdown } from "../../../lib/notes/document/to_markdown.ts";

const BODY = "Milk\n- [ ] Milk\n- [ ] milk\n  - [x] **Kim’s**  eggs\n- [ ] Tea\n- [x] Tea\n- Jam";
const note = fromMarkdown(BODY);

Deno.test("an item is found by its exact text first, else as a name is, or by its Markdown", () => {
  assert.equal(toMarkdown(tick(note, { check: ["milk"] })), BODY.replace("[ ] milk", "[x] milk"));
  for (const text of [" kim's EGGS", "**Kim’s**  eggs"]) {
    assert.equal(toMarkdown(tick(note, { uncheck: [text] })), BODY.replace("[x] **", "[ ] **"));
  }
  assert.equal(toMarkdown(note), BODY);
});

Deno.test("items that are already as asked leave the same document", () => {
  assert.equal(tick(note, { check: ["Kim's eggs"], uncheck: ["Milk", "Milk"] }), note);
});

Deno.test("a text that fits no item, or several, is refused with the reason", () => {
  const refusals = [
    [{ check: ["Milk", "eggs"] }, {
      code: "not_found",
      candidates: [{ name: "Kim’s  eggs", checked: true }],
    }],
    [{ check: ["Jam"] }, { code: "not_found", message: /No checklist item reads "Jam"/ }],
    [{ check: ["MILK"] }, { code: "ambiguous", message: /2 checklist items.*exactly/ }],
    [{ check: ["Tea"] }, { code: "ambiguous", message: /use patch/ }],
    [{ check: ["milk"], uncheck: ["milk"] }, { code: "invalid_argument", message: /both/ }],
    [{ check: [" "] }, { code: "invalid_argument", message: /blank/ }],
  ];
  for (const [ticks, error] of refusals) assert.throws(() => tick(note, ticks), error);
  assert.throws(() => tick(fromMarkdown("- a"), { check: ["a"] }), { message: /has no checklist/ });
});
