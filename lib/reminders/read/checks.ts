import type { Call } from "../../common/call.ts";
import type { Check } from "../../common/check.ts";
import { counted, messageOf, ToolError } from "../../common/errors.ts";
import { UnmetExclusion } from "../../common/exclusions.ts";
import type { FlagScript } from "../app/flags.ts";
import type { ReadContext } from "../context.ts";
import type { LibrarySource } from "../library/source.ts";
import { idKey } from "../model.ts";
import type { Stores } from "../store/stores.ts";

const HIDDEN = "Hidden lists";

/** What `doctor` reports of Reminders. It holds counts, and never a name or text. */
export async function checkReminders(
  { call, source }: ReadContext,
  stores: Stores,
  flags: FlagScript,
): Promise<Check[]> {
  // Side by side, since each can wait for a prompt of its own.
  const [eventKit, automation] = await Promise.all([checkEventKit(source), checkAutomation(flags, call)]);
  return [...eventKit.checks, await checkStore(stores, eventKit.ids), automation];
}

async function checkEventKit(source: LibrarySource): Promise<{ checks: Check[]; ids: string[] }> {
  const [running, access] = ["Reminders daemon", "Reminders access"];
  try {
    const { lists, reminders } = await source.fetch();
    const ids = reminders.map(({ id }) => idKey(id));
    const detail = `${counted(lists.length, "list")}, ${counted(ids.length, "reminder")}`;
    const checks = [{ name: running, ok: true }, { name: access, ok: true, detail }];
    return { checks: source.hidden.isOn ? [...checks, await checkHidden(source)] : checks, ids };
  } catch (error) {
    const fix = messageOf(error);
    if (error instanceof UnmetExclusion) {
      return {
        checks: [{ name: running, ok: true }, { name: access, ok: true }, { name: HIDDEN, ok: false, fix }],
        ids: [],
      };
    }
    const checks = error instanceof ToolError && error.code === "permission_denied"
      ? [{ name: running, ok: true }, { name: access, ok: false, fix }]
      : [{ name: running, ok: false, fix }, {
        name: access,
        ok: false,
        fix: `Not checked: fix "${running}" first.`,
      }];
    return { checks, ids: [] };
  }
}

async function checkHidden(source: LibrarySource): Promise<Check> {
  const { size } = (await source.ids()).hidden;
  return {
    name: HIDDEN,
    ok: true,
    detail: `${counted(source.hidden.count, "list")}, ${counted(size, "reminder")}`,
  };
}

async function checkStore(stores: Stores, ids: string[]): Promise<Check> {
  const name = "Reminders store";
  const needed =
    "Needed to read subtasks, sections and tags, and to read flags quickly. All else works without it.";
  const { problem, row } = await stores.view();
  if (problem) return { name, ok: false, detail: needed, fix: problem.message };
  if (ids.length === 0) return { name, ok: true };
  const held = ids.filter(row).length;
  const detail = `It holds ${held} of ${counted(ids.length, "reminder")}.`;
  if (held > 0) return { name, ok: true, detail };
  const fix = "It is not the database that Reminders uses. Leave out --reminders-dir, or correct it.";
  return { name, ok: false, detail: `${detail} ${needed}`, fix };
}

async function checkAutomation(flags: FlagScript, call: Call): Promise<Check> {
  const name = "Automation for Reminders";
  try {
    await flags.ping(call);
    return { name, ok: true };
  } catch (error) {
    return {
      name,
      ok: false,
      detail: "Needed only for flags, where ReminderKit or the database fails.",
      fix: messageOf(error),
    };
  }
}
