import { join } from "node:path";
import { build, parse } from "plist";
import { OPERATIONS } from "../../../lib/notes/app/shortcut/request.ts";
import { shortcutName, WORKFLOW_VERSIONS, workflowOf } from "../../../lib/notes/app/shortcut/workflow.ts";
import { readWorkflow } from "./workflow.ts";

const imported = {};

/** Leaves the Mac as `setup` would, without its trials: the product's own workflow, allowed, and the record. */
export function finishSetup(shortcuts, dataDir) {
  const { macOS, setUp } = shortcuts;
  const form = Math.min(macOS, 27);
  imported[form] ??= readWorkflow(parse(build(workflowOf(form))), form);
  const { id } = shortcuts.add(shortcutName(form), imported[form]);
  shortcuts.allow();
  const passed = setUp === true ? OPERATIONS : setUp;
  const record = { version: 1, workflow: WORKFLOW_VERSIONS[form], form, shortcutId: id, macOS, passed };
  Deno.mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(join(dataDir, "setup.json"), JSON.stringify(record), { mode: 0o600 });
}
