import { basename, join } from "node:path";
import { type Call, notStarted } from "../../../common/call.ts";
import { messageOf, outcomeUnknown, ToolError } from "../../../common/errors.ts";
import { scratchFolder } from "../../../system/scratch.ts";
import { ANSWERS, checkRequest, messagesOf, type ShortcutInput, type ShortcutRequest } from "./request.ts";
import type { Copy, ShortcutsApp } from "./shortcuts_app.ts";
import { shortcutName } from "./workflow.ts";

export type RunResult =
  /** The workflow ran its actions. Only reading the note proves that they had their effect. */
  | { outcome: "done" }
  /** The workflow did not find the one note, and wrote nothing. */
  | { outcome: "refused" }
  | { outcome: "not_started"; error: ToolError }
  /** The write may have happened, in whole or in part, or may still happen minutes from now. */
  | { outcome: "unknown"; error: ToolError };

/** Never throws. Cancelling does not kill a run that has begun, so that its outcome stays known. */
export async function runShortcut(
  app: ShortcutsApp,
  copy: Copy,
  request: ShortcutRequest,
  call: Call,
): Promise<RunResult> {
  try {
    checkRequest(request);
    await checkInstalled(app, copy, call);
    for (const message of messagesOf(request)) {
      const result = await runOnce(app, copy, request, message, call);
      if (result.outcome !== "refused") return result;
    }
    return { outcome: "refused" };
  } catch (error) {
    return {
      outcome: "not_started",
      error: error instanceof ToolError ? error : new ToolError(
        "unavailable",
        `The shortcut could not be started (${messageOf(error)}). ` +
          "Check that the disk is not full, and try again.",
      ),
    };
  }
}

/** Throws unless this very copy is installed, and no other. */
export async function checkInstalled(
  app: ShortcutsApp,
  { id, form, workflow }: Copy,
  call: Call,
): Promise<void> {
  const name = shortcutName(form, workflow);
  const installed = await app.idOf(name, call.stopping).catch((error) => {
    throw call.stopping.aborted ? notStarted() : error;
  });
  if (installed === id) return;
  const what = installed ? "is not the copy that setup tried" : "has been deleted or renamed";
  throw new ToolError("unavailable", `The shortcut "${name}" ${what}. ${app.runSetup}`);
}

/** Has the Shortcuts app run a request, where its prompts are sure to show. No answer comes back, and no file can go along. */
export async function runInForeground(
  app: ShortcutsApp,
  { form, workflow }: Copy,
  request: ShortcutRequest,
  kill: AbortSignal,
): Promise<void> {
  const [name, text] = [shortcutName(form, workflow), JSON.stringify(messagesOf(request)[0])].map(
    encodeURIComponent,
  );
  await app.open(`shortcuts://run-shortcut?name=${name}&input=text&text=${text}`, kill);
}

/** Throws only before the run has begun. */
async function runOnce(
  app: ShortcutsApp,
  copy: Copy,
  request: ShortcutRequest,
  message: ShortcutInput,
  call: Call,
): Promise<RunResult> {
  using scratch = scratchFolder();
  const inputs = await writeInputs(scratch.path, request, message);
  if (call.stopping.aborted) throw notStarted();
  const args = ["run", copy.id, ...inputs.flatMap((path) => ["--input-path", path])];
  const answer = await app.command(args, call.expired).then(({ stdout }) => stdout.trim(), (error) => {
    if (error instanceof ToolError) throw error;
  });
  if (answer === ANSWERS.done) return { outcome: "done" };
  if (answer === ANSWERS.refused) return { outcome: "refused" };
  // The exit status proves nothing, and Shortcuts' own message is left out since it could name another note.
  const cause =
    `The shortcut ${call.expired.aborted ? "did not answer in time" : "ended without an answer"}. ` +
    "If Shortcuts is asking for permission, choose Always Allow; if it asks which note, cancel. " +
    `If it asks nothing, it may need to be allowed again. ${app.runSetup}`;
  return { outcome: "unknown", error: outcomeUnknown("Notes", cause) };
}

async function writeInputs(
  folder: string,
  request: ShortcutRequest,
  message: ShortcutInput,
): Promise<string[]> {
  // The extension tells Shortcuts what an input is.
  const messagePath = join(folder, "request.json");
  await Deno.writeTextFile(messagePath, JSON.stringify(message), { mode: 0o600 });
  if (request.operation !== "attach") return [messagePath];
  // Notes names the attachment after the file, which could be request.json too.
  await Deno.mkdir(join(folder, "file"));
  const filePath = join(folder, "file", basename(request.file.name));
  await Deno.writeFile(filePath, request.file.bytes, { mode: 0o600 });
  return [messagePath, filePath];
}
