import { join } from "node:path";
import { clock } from "../../../common/clock.ts";
import { ToolError } from "../../../common/errors.ts";
import { shellCommand } from "../../../system/process.ts";
import { scratchFolder } from "../../../system/scratch.ts";
import type { Copy, ShortcutsApp } from "./shortcuts_app.ts";
import { type Form, shortcutName, WORKFLOW_VERSIONS, workflowOf } from "./workflow.ts";

const SIGNING_ATTEMPTS = 3;
const PAUSE_MS = 500;
const SIGNED_FILE_START = "AEA1";

/** The shortcut's file before signing: an XML property list. */
export async function workflowFile(form: Form): Promise<string> {
  const { build } = await import("plist");
  return build(workflowOf(form));
}

/**
 * Has the user add the shortcut for this Mac, unless it is there already. `onOpened` is called when they must click
 * Add Shortcut. A file that cannot be signed is left in `dataDir`.
 */
export async function installShortcut(
  app: ShortcutsApp,
  { dataDir, stopping, onOpened }: { dataDir: string; stopping: AbortSignal; onOpened(): void },
): Promise<Copy> {
  const form = await app.form(stopping);
  const name = shortcutName(form);
  const workflow = WORKFLOW_VERSIONS[form];
  let id = await app.idOf(name, stopping);
  if (id) return { id, form, workflow };

  // A signed file holds the user's contact details, so it is not kept.
  using scratch = scratchFolder();
  const { unsigned, signed } = await writeUnsigned(scratch.path, form);
  const complaint = await sign(app, unsigned, signed, stopping);
  stopping.throwIfAborted();
  if (complaint !== undefined) throw await signingFailure(app, form, complaint, dataDir);
  if (!(await app.open(signed, stopping)).success) {
    throw new ToolError("unavailable", "Shortcuts did not open. Try again at the Mac's own screen.");
  }
  onOpened();
  while (!id) {
    await clock.wait(PAUSE_MS, stopping);
    stopping.throwIfAborted();
    id = await app.idOf(name, stopping);
  }
  return { id, form, workflow };
}

/** Both names must end in .shortcut, and the signed file's name becomes the shortcut's. */
async function writeUnsigned(folder: string, form: Form): Promise<{ unsigned: string; signed: string }> {
  const unsigned = join(folder, "unsigned.shortcut");
  await Deno.mkdir(folder, { recursive: true, mode: 0o700 });
  await Deno.writeTextFile(unsigned, await workflowFile(form), { mode: 0o600 });
  return { unsigned, signed: join(folder, `${shortcutName(form)}.shortcut`) };
}

/** Returns Shortcuts' last complaint if it fails. It fails now and then, and its exit status is unreliable. */
async function sign(
  app: ShortcutsApp,
  unsigned: string,
  signed: string,
  stopping: AbortSignal,
): Promise<string | undefined> {
  for (let attempt = 1;; attempt++) {
    // Either mode needs iCloud and may contact Apple. The other, "anyone", has Apple check the file.
    const args = ["sign", "--mode", "people-who-know-me", "--input", unsigned, "--output", signed];
    const { stderr } = await app.command(args, stopping);
    const written = await Deno.readTextFile(signed).catch(() => "");
    if (written.startsWith(SIGNED_FILE_START)) return undefined;
    if (attempt === SIGNING_ATTEMPTS || stopping.aborted) return stderr.trim();
    await clock.wait(PAUSE_MS, stopping);
  }
}

async function signingFailure(
  app: ShortcutsApp,
  form: Form,
  complaint: string,
  dataDir: string,
): Promise<ToolError> {
  // The rest of the message is in the user's language.
  if (complaint.includes("iCloud")) {
    return new ToolError(
      "unavailable",
      "Shortcuts signs a shortcut only on a Mac that is signed in to iCloud. " +
        "Sign in under System Settings > Apple Account, then try again.",
    );
  }
  const { unsigned, signed } = await writeUnsigned(dataDir, form);
  return new ToolError(
    "unavailable",
    `The shortcut could not be signed (${
      complaint || "no reason was given"
    }). Signing it for anyone may work. ` +
      "That sends Apple a copy of the shortcut, which holds none of your notes. " +
      "If you agree, run this, click Add Shortcut, then try again:\n" +
      `${shellCommand([app.path, "sign", "--mode", "anyone", "--input", unsigned, "--output", signed])} && ` +
      shellCommand(["open", signed]),
  );
}
