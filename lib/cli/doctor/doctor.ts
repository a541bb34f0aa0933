import * as z from "zod";
import type { Check } from "../../common/check.ts";
import { messageOf } from "../../common/errors.ts";
import { PRODUCT_NAME, VERSION } from "../../common/product.ts";
import type { Toolbox } from "../../mcp/dispatch.ts";
import { scratchFolder } from "../../system/scratch.ts";
import { createApp, type Host } from "../app.ts";
import type { Options } from "../options.ts";
import { tryNotes } from "./notes_trial.ts";
import { tryReminders } from "./reminders_trial.ts";
import { tryShortcut } from "./shortcut_trial.ts";
import { caller, printCheck, Trial } from "./trial.ts";

const report = z.object({
  checks: z.array(
    z.object({
      name: z.string(),
      ok: z.boolean(),
      detail: z.string().optional(),
      fix: z.string().optional(),
    }),
  ),
});

/** The `doctor` command. It prints as it goes, and returns whether all is well. */
export async function runDoctor(
  toolbox: Toolbox,
  options: Options,
  host: Host,
  write: boolean,
  clientChecks: Check[] = [],
): Promise<boolean> {
  console.log(`${PRODUCT_NAME} ${VERSION} (${Deno.execPath()})\n`);
  const checks = await caller(toolbox)("doctor", {}, report).then(
    (reply) => reply.checks,
    (error): Check[] => [{ name: "doctor", ok: false, fix: messageOf(error) }],
  );
  checks.push(...clientChecks);
  checks.forEach(printCheck);
  if (!write) return checks.every(({ ok }) => ok);

  const scratch = `${PRODUCT_NAME} doctor ${crypto.randomUUID().slice(0, 8)}`;
  console.log(`\nWriting in "${scratch}":\n`);
  // These writes are kept out of the user's history, where `undo` would find them.
  using historyFolder = scratchFolder();
  host = { ...host, historyDir: historyFolder.path };
  // Without the shortcut, which has a trial of its own, so that the script is what gets tried.
  const writer = createApp({ ...options, shortcuts: "off" }, host);
  const trial = new Trial(caller(writer.toolbox));
  // A server that has written nothing itself shows only what the stores really hold.
  const reader = createApp(options, host);
  try {
    if (options.tools !== "reminders") {
      await tryNotes(trial, caller(reader.toolbox), scratch);
      await tryShortcut(trial, caller(reader.toolbox), scratch, options, host);
    }
    if (options.tools !== "notes") await tryReminders(trial, caller(reader.toolbox), scratch);
  } finally {
    await writer.close();
    await reader.close();
  }
  console.log(`\n${trial.passed} passed, ${trial.failed} failed. Any scratch notes are in Notes' trash.`);
  return trial.failed === 0 && checks.every(({ ok }) => ok);
}
