import assert from "node:assert/strict";
import { workflowOf } from "../../../lib/notes/app/shortcut/workflow.ts";
import { GROCERIES, macWith, note } from "../../notes/shortcut/support.ts";
import { createMac } from "../mac.ts";
import { readWorkflow } from "./workflow.ts";

const APPEND = { operation: "append", note, markdown: "Milk" };

/** Each spoils the product's workflow in one way. `first(name)` gives the parameters of such an action. */
const SPOILED = {
  "an unknown action": [/not known to work on macOS/, ({ actions }) => {
    actions[0].WFWorkflowActionIdentifier = "com.apple.Notes.DeleteNotesLinkAction";
  }],
  "an unknown key": [/contents is not known/, ({ first }) => first("appendnote").contents = "a"],
  "an unknown top-level value": [/WFWorkflowTypes/, ({ workflow }) => workflow.WFWorkflowTypes = ["Watch"]],
  "a missing descriptor": [
    /AppIntentDescriptor/,
    ({ first }) => delete first("appendnote").AppIntentDescriptor,
  ],
  "an item in place of text": [
    /WFInput/,
    ({ first }) => first("appendnote").WFInput = first("appendnote").WFNote,
  ],
  "an enumeration as a token": [/operation/, ({ first }) => {
    first("PinNotesLinkAction").operation = first("appendnote").WFInput;
  }],
  "a misplaced token": [
    /attachmentsByRange/,
    ({ first }) => first("appendnote").WFInput.Value.string = "😀\uFFFC",
  ],
  "a lower-case UUID": [/UUID/, ({ first }) => first("comment").UUID = crypto.randomUUID()],
  "a limit on the search": [
    /LimitEnabled/,
    ({ first }) => first("filter.notes").WFContentItemLimitEnabled = true,
  ],
  "the operator that is ignored": [/Operator/, ({ first }) => {
    first("filter.notes").WFContentItemFilter.Value.WFActionParameterFilterTemplates[0].Operator = 4;
  }],
  "a dangling reference": [/dangling/, ({ actions }) => actions.splice(1, 1)],
  "a reference into a closed block": [/dangling/, ({ actions, first }) => {
    actions.at(-1).WFWorkflowActionParameters.WFOutput = first("appendnote").WFInput;
  }],
  "a block without an end": [/unbalanced/, ({ actions }) => actions.splice(-3, 1)],
  "a block with another's end": [/unbalanced/, ({ first }) => {
    first("conditional").GroupingIdentifier = first("comment").UUID;
  }],
  "an untyped value in a condition": [/untyped/, ({ first }) => {
    first("conditional").WFInput.Variable.Value.OutputUUID = first("getvalueforkey").UUID;
  }],
  "a count that may be more than one": [
    /no note, or several/,
    ({ countIsOne }) => countIsOne.WFCondition = 99,
  ],
  "a count of none": [/no note, or several/, ({ countIsOne }) => countIsOne.WFConditionalActionString = "0"],
  "a write to what was not counted": [/WFNote could be no note/, ({ first }) => {
    first("appendnote").WFNote.Value = { Type: "ExtensionInput" };
  }],
  "a tag named by an action's output": [/Repeat Item/, ({ first }) => {
    first("CreateTagLinkAction").name = "food";
  }],
};

for (const [fault, [complaint, spoil]] of Object.entries(SPOILED)) {
  Deno.test(`the stand-in Shortcuts rejects ${fault}`, () => {
    const workflow = JSON.parse(JSON.stringify(workflowOf(27)));
    const actions = workflow.WFWorkflowActions;
    const first = (name) =>
      actions.find((action) => action.WFWorkflowActionIdentifier.endsWith(name)).WFWorkflowActionParameters;
    const countIsOne = actions.map((action) => action.WFWorkflowActionParameters)
      .find((parameters) => parameters.WFConditionalActionString === "1");
    spoil({ workflow, actions, first, countIsOne });
    assert.throws(() => readWorkflow(workflow, 27), complaint);
  });
}

Deno.test("each macOS rejects the other's workflow", () => {
  assert.throws(() => readWorkflow(workflowOf(26), 27), /FromMarkdownLinkAction is not known to work/);
  assert.throws(() => readWorkflow(workflowOf(27), 26), /SharingExtension is not known to work/);
});

Deno.test("a violation fails the test when the Mac is disposed of", async () => {
  const mac = createMac({ shortcuts: {} });
  assert.equal((await mac.shortcuts.launch("shortcuts", ["delete", "a"])).success, false);
  assert.throws(() => mac[Symbol.dispose](), /shortcuts delete a is not known to work/);
});

Deno.test("only a Mac that asks for Shortcuts names it in its arguments", () => {
  using plain = createMac();
  using mac = createMac({ shortcuts: {} });
  assert.deepEqual([plain.args.length, plain.shortcuts], [6, undefined]);
  assert.deepEqual(mac.args.slice(6), ["--shortcuts", mac.shortcuts.path]);
});

Deno.test("a locked, shared or mail note is treated as its reading says", async () => {
  const kinds = { locked: { locked: true }, shared: { shared: true }, otherAccounts: { account: "mail" } };
  const results = {
    works: ["done", 1],
    notFound: ["refused", 0],
    ignored: ["done", 0],
    fails: ["unknown", 0],
  };
  for (const [kind, fields] of Object.entries(kinds)) {
    for (const [reading, result] of Object.entries(results)) {
      const notes = [{ ...GROCERIES, ...fields }];
      using mac = macWith({ notes, accounts: ["icloud", "mail"], readings: { [kind]: reading } });
      assert.deepEqual([await mac.outcome(APPEND), mac.shortcuts.writes().length], result);
    }
  }
});

Deno.test("while a note is not found, a twin in other letters takes its write if conditions are loose", async () => {
  for (const [conditions, outcome] of [["loose", "done"], ["exact", "refused"]]) {
    using mac = macWith({ notes: [GROCERIES, "GROCÉRIES\nrye bread"], readings: { conditions } });
    mac.shortcuts.miss("Groceries");
    assert.equal(await mac.outcome(APPEND), outcome);
    assert.doesNotMatch(mac.note("Groceries").text, /Milk/);
  }
});

Deno.test("a run can stop between two writes, or say done with none", async () => {
  using mac = macWith();
  mac.shortcuts.fault({ operation: "addTags", error: "Running was cancelled", after: 1 });
  mac.shortcuts.fault({ operation: "append", ignore: true });
  assert.equal(await mac.outcome(APPEND), "done");
  assert.equal(await mac.outcome({ operation: "addTags", note, tags: ["a", "b"] }), "unknown");
  assert.deepEqual(mac.shortcuts.writes().map(({ action }) => action), ["AddTagsToNotesLinkAction"]);
});
