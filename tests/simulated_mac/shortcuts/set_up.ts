import { join } from "node:path";
import { build, parse } from "plist";
import { MARKDOWN_FEATURES } from "../../../lib/notes/app/shortcut/features.ts";
import { OPERATIONS } from "../../../lib/notes/app/shortcut/request.ts";
import { shortcutName, WORKFLOW_VERSIONS, workflowOf } from "../../../lib/notes/app/shortcut/workflow.ts";
import { readWorkflow } from "./workflow.ts";

const imported = {};

/** Leaves the Mac as `setup` would, without its trials: the product's own workflow, allowed, and the record. */
export function finishSetup(shortcuts, dataDir) {
  const { macOS, setUp, recordVersion: version, readings } = shortcuts;
  const form = Math.min(macOS, 27);
  imported[form] ??= readWorkflow(parse(build(workflowOf(form))), form);
  const { id } = shortcuts.add(shortcutName(form), imported[form]);
  shortcuts.allow();
  const passed = setUp === true ? OPERATIONS : setUp.filter((name) => name !== "refill");
  const record = { version, workflow: WORKFLOW_VERSIONS[form], form, shortcutId: id, macOS, passed };
  if (version > 1) {
    const refill = setUp === true || setUp.includes("refill");
    const features = {
      ...Object.fromEntries(MARKDOWN_FEATURES.map((feature) => [feature, true])),
      links: readings.links === "real",
      tables: readings.tables === "real",
      bullets: readings.bullets === "round",
      ...refill &&
        {
          tags: passed.includes("addTags"),
          pins: passed.includes("pin"),
          spacing: readings.blankLines === "dropped",
          seam: !shortcuts.mac.app.options.finalNewline,
          tagLine: readings.tags !== "lastLine",
        },
    };
    Object.assign(record, { refill, features });
  }
  Deno.mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(join(dataDir, "setup.json"), JSON.stringify(record), { mode: 0o600 });
}
