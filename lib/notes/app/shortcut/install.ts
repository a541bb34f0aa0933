import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../../common/errors.ts";
import { scratchFolder } from "../../../system/scratch.ts";
import type { Copy, ShortcutsApp } from "./shortcuts_app.ts";
import { type Form, shortcutName, workflowOf } from "./workflow.ts";

const SIGNING_ATTEMPTS = 3;
const PAUSE_MS = 500;
const SIGNED_FILE_START = "AEA1";

export interface Installing {
  /** Where the unsigned file is left if it cannot be signed here. */
  dataDir: string;
  /** Ends the wait for the user, and any step before it. */
  stopping: AbortSignal;
  /** Called when Shortcuts has been given the file, and the user must click Add Shortcut. */
  onOpened(name: string): void;
}

/** The shortcut's file before signing: an XML property list. */
export async function workflowFile(form: Form): Promise<string> {
  const { build } = await import("plist");
  return build(workflowOf(form));
}

/** Has the user add the shortcut for this Mac, unless it is there already. */
export async function installShortcut(
  app: ShortcutsApp,
  { dataDir, stopping, onOpened }: Installing,
): Promise<Copy> {
  const form = await app.form(stopping);
  const name = shortcutName(form);
  let id = await app.idOf(name, stopping);
  if (id) return { id, form };

  // A locally signed file holds the user's contact details, so it is not kept.
  using scratch = scratchFolder();
  const { unsigned, signed } = await writeUnsigned(scratch.path, form);
  const complaint = await sign(app, unsigned, signed, stopping);
  if (stopping.aborted) throw notAdded(name);
  if (complaint !== undefined) throw await signingFailure(app, form, complaint, dataDir);
  if (!(await app.open(signed, stopping)).success) {
    throw new ToolError("unavailable", "Shortcuts did not open. Run setup again, at the Mac's own screen.");
  }
  onOpened(name);
  while (!id) {
    await pause(stopping);
    if (stopping.aborted) throw notAdded(name);
    id = await app.idOf(name, stopping).catch((error) => {
      throw stopping.aborted ? notAdded(name) : error;
    });
  }
  return { id, form };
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
    // This mode signs on the Mac itself. The other, "anyone", sends Apple a copy.
    const args = ["sign", "--mode", "people-who-know-me", "--input", unsigned, "--output", signed];
    const { stderr } = await app.command(args, stopping);
    const written = await Deno.readTextFile(signed).catch(() => "");
    if (written.startsWith(SIGNED_FILE_START)) return undefined;
    if (attempt === SIGNING_ATTEMPTS || stopping.aborted) return stderr.trim();
    await pause(stopping);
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
        "Sign in under System Settings > Apple Account, then run setup again.",
    );
  }
  const { unsigned, signed } = await writeUnsigned(dataDir, form);
  return new ToolError(
    "unavailable",
    `The shortcut could not be signed on this Mac (${complaint || "no reason was given"}). ` +
      "Apple can sign it instead. That sends Apple a copy of the shortcut, which holds none of your notes. " +
      "If you agree, run this, click Add Shortcut, then run setup again:\n" +
      `${quoted(app.path)} sign --mode anyone --input ${quoted(unsigned)} --output ${quoted(signed)} && ` +
      `open ${quoted(signed)}`,
  );
}

function notAdded(name: string): ToolError {
  return new ToolError(
    "unavailable",
    `The shortcut "${name}" was not added. If Shortcuts still offers it, click Add Shortcut. Then run setup again.`,
  );
}

function pause(stopping: AbortSignal): Promise<void> {
  return sleep(PAUSE_MS, undefined, { signal: stopping }).catch(() => {});
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
