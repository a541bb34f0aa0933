import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf, ToolError } from "../../common/errors.ts";
import { type Feature, UNSHOWN_FEATURES } from "../../notes/app/shortcut/features.ts";
import { installShortcut } from "../../notes/app/shortcut/install.ts";
import {
  OPERATION_NAMES,
  readSetup,
  recordPath,
  REFILL_NAME,
  type Results,
  saveSetup,
} from "../../notes/app/shortcut/record.ts";
import { OPERATIONS } from "../../notes/app/shortcut/request.ts";
import type { Copy, ShortcutsApp } from "../../notes/app/shortcut/shortcuts_app.ts";
import { shortcutName } from "../../notes/app/shortcut/workflow.ts";
import { lockFolder } from "../../system/atomic_file.ts";
import { sharedFolder } from "../../system/shared_queue.ts";
import { type Host, shortcutsOf } from "../app.ts";
import { printCheck } from "../doctor/trial.ts";
import type { Options } from "../options.ts";
import { TRIAL_ORDER } from "./experiments.ts";
import { Scratch } from "./scratch.ts";
import { type Failures, prepareTrials } from "./trials.ts";

const WELCOME = `This adds a shortcut to Apple's Shortcuts app. With it, notes can be changed in place:
checklists, tags, pins and attachments work, and nothing else in the note is touched.

Signing the shortcut needs iCloud, and may send Apple a copy of it. It holds none of your notes.
It is then tried on scratch notes; your own are left alone.
Ctrl-C stops at any point, and you can run this command again at any time.
`;

/** The `setup` command. It prints as it goes, and returns whether every operation and the refill passed. */
export async function runSetup(
  options: Options,
  host: Host,
  interrupted: AbortSignal,
): Promise<boolean> {
  const { dataDir } = options;
  try {
    const app = shortcutsOf(options, host);
    if (!app) throw switchedOff(options);
    const name = shortcutName(await app.form(interrupted));
    using _onThisStore = await lockSetup(await sharedFolder(options.notesDir ?? homedir()));
    using _onThisRecord = await lockSetup(dataDir);
    using scratch = new Scratch(options, host, interrupted);
    await scratch.checkAccess();
    console.log(WELCOME);
    const copy = await installShortcut(app, {
      dataDir,
      stopping: interrupted,
      onOpened: () => console.log(`Shortcuts is showing "${name}". Click Add Shortcut. Waiting…`),
    });
    console.log(
      `"${name}" is installed. Trying it now, which can take a few minutes.\n` +
        "Whenever Shortcuts asks for permission, choose Always Allow. If it asks which note, cancel.\n",
    );
    try {
      return await tryAll(app, copy, scratch, dataDir);
    } finally {
      await scratch.clear().then(
        () => console.log("\nMoved the scratch notes to Recently Deleted."),
        (error) =>
          console.log(`\nSome scratch notes are left, for the next setup to clear: ${messageOf(error)}`),
      );
      console.log(`To remove it all, delete "${name}" in Shortcuts, and the file ${recordPath(dataDir)}.`);
    }
  } catch (error) {
    if (interrupted.aborted) {
      console.error(
        "\nStopped. Run this command again to finish, and to clear any scratch note that is left.",
      );
    } else if (error instanceof ToolError) console.error(`\n${error.message}`);
    else throw error;
    return false;
  }
}

/** Each verdict is recorded at once. An operation that is not reached stays as this copy's last setup left it. */
async function tryAll(app: ShortcutsApp, copy: Copy, scratch: Scratch, dataDir: string): Promise<boolean> {
  const { interrupted } = scratch;
  const earlier = await readSetup(app, dataDir, interrupted);
  const last: Results = earlier.copy?.id === copy.id ? earlier : { passed: [], features: {} };
  const passed = new Set(last.passed);
  let { refill, features } = last;
  const save = (): Promise<void> =>
    saveSetup(
      app,
      dataDir,
      { copy, passed: OPERATIONS.filter((each) => passed.has(each)), refill, features },
      interrupted,
    );
  const verdicts: Failures<Feature> = new Map();
  const record = (failures: Failures<Feature | "refill">): void => {
    for (const [feature, failure] of failures) if (feature !== "refill") verdicts.set(feature, failure);
    features = Object.fromEntries([...verdicts].map(([feature, failure]) => [feature, !failure]));
  };

  const trials = await prepareTrials(scratch, app, copy);
  const unsafe = await trials.tryFinding();
  printCheck({ name: "find the one right note", ok: !unsafe });
  if (unsafe) {
    passed.clear();
    if (earlier.copy) await save();
    throw new ToolError("unavailable", `${unsafe} The shortcut stays off.`);
  }
  for (const operation of TRIAL_ORDER) {
    const failure = await trials.try(operation);
    if (failure) passed.delete(operation);
    else passed.add(operation);
    if (operation === "append" && !failure) {
      // Appending is never on without these, and they say nothing yet of a refill.
      refill = undefined;
      record(await trials.tryMarkdown());
    }
    await save();
    printCheck({ name: OPERATION_NAMES[operation], ok: !failure, fix: failure });
  }
  const failures = await trials.tryRefill();
  const failure = failures.get("refill");
  refill = !failure;
  if (refill) record(failures);
  await save();
  printCheck({ name: REFILL_NAME, ok: refill, fix: failure && `It stays off, because ${failure}.` });
  for (const feature of UNSHOWN_FEATURES) verdicts.delete(feature);
  // A feature that this macOS lacks is no fault of the set-up.
  for (const [feature, why] of verdicts) {
    console.log(why ? `      ${feature}: off, because ${why}` : `      ${feature}: on`);
  }

  const [count, all] = [passed.size + Number(refill), OPERATIONS.length + 1];
  const isWhole = count === all;
  console.log(
    isWhole
      ? "\nThe shortcut is on. A running server needs no restart."
      : `\n${count} of ${all} passed, and are on. The rest stay off until they pass a later setup.`,
  );
  return isWhole;
}

/** Two at once would each offer a copy of the shortcut, and clear the other's scratch notes. */
function lockSetup(folder: string): Promise<Disposable> {
  return lockFolder(join(folder, "locks", "setup"), AbortSignal.abort()).catch((error) => {
    throw new ToolError(
      "unavailable",
      error instanceof ToolError
        ? "Another setup is running. Finish that one, or stop it with Ctrl-C."
        : `${folder} cannot be written (${messageOf(error)}). Give a writable folder with --data-dir.`,
    );
  });
}

function switchedOff({ shortcuts }: Options): ToolError {
  const option = shortcuts ? "--shortcuts off" : "--notes-dir";
  return new ToolError("unsupported", `${option} switches Shortcuts off. Leave that option out.`);
}
