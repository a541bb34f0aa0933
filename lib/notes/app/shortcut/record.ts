// The record of `setup`: which operations and features passed, with which copy of which workflow, on which macOS.
import { join } from "node:path";
import * as z from "zod";
import { messageOf, ToolError } from "../../../common/errors.ts";
import { replaceFile } from "../../../system/atomic_file.ts";
import { type Feature, FEATURES, UNSHOWN_FEATURES } from "./features.ts";
import { type Operation, OPERATIONS } from "./request.ts";
import type { Copy, ShortcutsApp } from "./shortcuts_app.ts";
import { WORKFLOW_VERSIONS } from "./workflow.ts";

const RECORD_VERSION = 2;

/** As `setup` and `doctor` show them. */
export const OPERATION_NAMES: Record<Operation, string> = {
  append: "append",
  addTags: "add tags",
  removeTags: "remove tags",
  pin: "pin",
  unpin: "unpin",
  attach: "attach",
  create: "create",
};

export const REFILL_NAME = "edit in place";

const newerRecord = z.object({ version: z.number().gt(RECORD_VERSION) });
const setupRecord = z.object({
  version: z.literal([1, RECORD_VERSION]),
  workflow: z.int(),
  form: z.literal([26, 27]),
  shortcutId: z.guid(),
  macOS: z.int(),
  passed: z.array(z.string()),
  // Version 1 has neither. Its trial of appending failed as a whole if a feature did.
  refill: z.boolean().optional(),
  features: z.record(z.string(), z.boolean()).default({}),
});

/** What is absent was not tried. */
export interface Results {
  passed: Operation[];
  refill?: boolean;
  features: Partial<Record<Feature, boolean>>;
}

/** What is on and what is off, as `doctor` shows it. */
export function describeSetup({ passed, refill, features }: Results): { detail: string; isWhole: boolean } {
  const list = (label: string, names: string[]): string =>
    names.length > 0 ? `${label}: ${names.join(", ")}.` : "";
  const named = (isOn: boolean): string[] => [
    ...OPERATIONS.filter((each) => passed.includes(each) === isOn).map((each) => OPERATION_NAMES[each]),
    ...Boolean(refill) === isOn ? [REFILL_NAME] : [],
  ];
  const tried = (isOn: boolean): string[] =>
    FEATURES.filter((each) => !UNSHOWN_FEATURES.includes(each) && features[each] === isOn);
  const sentences = [
    list("On", named(true)),
    list("Off", named(false)),
    list("Works with", tried(true)),
    list("Not with", tried(false)),
  ];
  return { detail: sentences.filter(Boolean).join(" "), isWhole: named(false).length === 0 };
}

/** Without a `copy`, nothing has passed, and `reason` says why and what to do. */
export type Setup =
  & Results
  & ({ copy: Copy; reason?: undefined } | { copy?: undefined; reason: string });

export function notSetUp(reason: string): Setup {
  return { passed: [], features: {}, reason };
}

export function recordPath(dataDir: string): string {
  return join(dataDir, "setup.json");
}

/** What may be used on this Mac. It reads the file each time, so a running server notices a new `setup`. */
export async function readSetup(app: ShortcutsApp, dataDir: string, kill: AbortSignal): Promise<Setup> {
  const macOS = await app.macOS(kill).catch(messageOf);
  if (typeof macOS === "string") return notSetUp(macOS);
  const off = (cause: string): Setup => notSetUp(`${cause} ${app.runSetup}`);
  const path = recordPath(dataDir);
  let record: z.infer<typeof setupRecord>;
  try {
    const stored: unknown = JSON.parse(await Deno.readTextFile(path));
    if (newerRecord.safeParse(stored).success) return off(`${path} was written by a newer release.`);
    record = setupRecord.parse(stored);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return off("The shortcut has not been set up.");
    return off(`${path} is damaged or cannot be read.`);
  }
  const { shortcutId: id, form, workflow } = record;
  if (workflow < 1 || workflow > WORKFLOW_VERSIONS[form]) {
    return off("This release needs another version of the shortcut.");
  }
  if (macOS !== record.macOS) {
    return off(`The shortcut was tried on macOS ${record.macOS}, and this is ${macOS}.`);
  }
  return {
    copy: { id, form, workflow },
    passed: OPERATIONS.filter((operation) => record.passed.includes(operation)),
    refill: record.refill,
    features: Object.fromEntries(
      FEATURES.filter((feature) => feature in record.features).map((each) => [each, record.features[each]]),
    ),
  };
}

/** Replaces the record: from now on what passed is used, and nothing else. */
export async function saveSetup(
  app: ShortcutsApp,
  dataDir: string,
  { copy, ...results }: Results & { copy: Copy },
  kill: AbortSignal,
): Promise<void> {
  const path = recordPath(dataDir);
  const record: z.infer<typeof setupRecord> = {
    version: RECORD_VERSION,
    workflow: copy.workflow,
    form: copy.form,
    shortcutId: copy.id,
    macOS: await app.macOS(kill),
    ...results,
  };
  const bytes = new TextEncoder().encode(`${JSON.stringify(record, null, 2)}\n`);
  await replaceFile(path, bytes, 0o600).catch((error) => {
    throw new ToolError(
      "unavailable",
      `${path} could not be saved (${messageOf(error)}). ` +
        "Free some disk space, or give a writable folder with --data-dir.",
    );
  });
}
