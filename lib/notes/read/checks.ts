import type { Call } from "../../common/call.ts";
import type { Check } from "../../common/check.ts";
import { asToolError, counted, messageOf, ToolError } from "../../common/errors.ts";
import { UnmetExclusion } from "../../common/exclusions.ts";
import type { NotesApp } from "../app/app.ts";
import type { AccountInApp } from "../app/protocol.ts";
import { describeSetup } from "../app/shortcut/record.ts";
import { checkInstalled } from "../app/shortcut/run.ts";
import { Shortcut } from "../app/shortcut/shortcut.ts";
import type { ShortcutsApp } from "../app/shortcut/shortcuts_app.ts";
import type { Hidden } from "../library/hidden.ts";
import type { Libraries } from "../library/libraries.ts";
import type { Library } from "../library/library.ts";
import { parseScriptId } from "../model.ts";

const MAX_IDS_SHOWN = 10;
const AUTOMATION = "Automation for Notes";
const HIDDEN = "Hidden folders";

/** What `doctor` reports of Notes. */
export async function checkNotes(
  libraries: Libraries,
  app: NotesApp,
  { shortcuts, dataDir }: { shortcuts?: ShortcutsApp; dataDir: string },
  call: Call,
): Promise<Check[]> {
  const library = libraries.open(call).then(({ library }) => library);
  const opened = library.catch(asToolError);
  const [storeChecks, appChecks, shortcutCheck] = await Promise.all([
    library.then((opened) => checkStore(opened, call)).catch((
      error,
    ) => [failed(error instanceof UnmetExclusion ? HIDDEN : "Notes store", error)]),
    opened.then(async (opened) => checkApp(opened, await app.accounts(call)))
      .catch((error) => [failed(AUTOMATION, error)]),
    checkShortcut(shortcuts, dataDir, call),
  ]);
  const canAsk = app.isInUse && !libraries.hidesFolders && appChecks[0]?.ok === true;
  return [...checkSource(await opened, canAsk), ...storeChecks, ...appChecks, shortcutCheck];
}

/** Only if Notes.app stands in for the store. */
function checkSource(library: Library | ToolError, canAsk: boolean): Check[] {
  return !(library instanceof ToolError && library.code === "permission_denied" && canAsk) ? [] : [{
    name: "Notes source",
    ok: true,
    detail: "Notes.app, which is enough to list, search, read and create notes.",
    fix:
      "Full Disk Access would add ticks, tags, pins, link targets, attachments, recognised text, smart folders, " +
      "every other change, export and --exclude-folder.",
  }];
}

/** The shortcut is optional, so whatever is amiss is advice. It is not run, as that could raise a prompt. */
async function checkShortcut(app: ShortcutsApp | undefined, dataDir: string, call: Call): Promise<Check> {
  const check = { name: "Notes shortcut", ok: true };
  const off = { ...check, detail: "Off, so notes with checklists, tags or attachments cannot be changed." };
  const { setup, setup: { copy, passed }, advice } = await Shortcut.open(app, dataDir, call);
  if (!app || !copy || passed.length === 0) return { ...off, fix: advice };
  const problem = await checkInstalled(app, copy, call).catch(messageOf);
  if (problem) return { ...off, fix: problem };
  const { detail, isWhole } = describeSetup(setup);
  return { ...check, detail, ...!isWhole && { fix: `What is off can be tried again. ${app.runSetup}` } };
}

async function checkStore(library: Library, call: Call): Promise<Check[]> {
  const { live, trashed, folders, accounts, database } = library;
  const contents = [
    counted(live.length, "note"),
    counted(folders.all.length, "folder"),
    counted(accounts.length, "account"),
  ];
  const missing = database?.missingColumns ?? [];
  const notes = [...live, ...trashed];
  const digests = await library.digestsOf(notes, call);
  const damaged = notes.filter((_, index) => digests[index]?.damaged).map(({ id }) => id);
  return [
    { name: "Notes store", ok: true, detail: `${contents.join(", ")}. Notes are read from it.` },
    ...library.hidden ? [checkHidden(library.hidden)] : [],
    missing.length === 0 ? { name: "Notes columns", ok: true } : {
      name: "Notes columns",
      ok: false,
      detail: `Missing, and read as empty: ${missing.join(", ")}.`,
      fix:
        "A store older than macOS 12 lacks these features. For a newer one, update this server or report a bug.",
    },
    damaged.length === 0 ? { name: "Note bodies", ok: true } : {
      name: "Note bodies",
      ok: false,
      detail: `${counted(damaged.length, "note")} cannot be decoded: ${
        damaged.slice(0, MAX_IDS_SHOWN).join(", ")
      }`,
      fix:
        "notes_get reads these through Notes.app. Editing one in Notes saves it anew; if that does not help, report a bug.",
    },
  ];
}

function checkHidden({ counts: { folders, notes, trashed } }: Hidden): Check {
  const detail = `${counted(folders, "folder")}, ${counted(notes, "note")}, and ${trashed} in the trash`;
  return { name: HIDDEN, ok: true, detail };
}

function checkApp(library: Library | ToolError, accounts: AccountInApp[] | undefined): Check[] {
  const name = AUTOMATION;
  if (!accounts) {
    return [{ name, ok: true, detail: "Not needed: a store given with --notes-dir is only read." }];
  }
  const uuid = library instanceof ToolError ? undefined : library.database?.uuid;
  if (uuid === undefined) return [{ name, ok: true }];
  const absent = accounts.filter(({ folderIds }) =>
    !folderIds.some((id) => parseScriptId(id)?.store === uuid)
  );
  const names = absent.map((account) => account.name).join(", ");
  return [{ name, ok: true }, {
    name: "Notes accounts",
    ok: absent.length < accounts.length || absent.length === 0,
    ...(absent.length > 0 && {
      detail: `Not in the store, so only read, and only while Notes is open: ${names}.`,
      fix:
        "Notes keeps mail accounts (Gmail, Exchange) elsewhere. Drag their notes to iCloud or On My Mac to change them.",
    }),
  }];
}

function failed(name: string, error: unknown): Check {
  return { name, ok: false, fix: messageOf(error) };
}
