import type { Call } from "../../common/call.ts";
import { outcomeUnknown, ToolError } from "../../common/errors.ts";
import type { Osascript } from "../../system/osascript.ts";
import type { ReminderRecord } from "../model.ts";
import { Daemon } from "./daemon.ts";
import { explain } from "./failures.ts";
import { FlagScript } from "./flags.ts";
import { Installer } from "./install.ts";
import type { Patch } from "./protocol.ts";
import { ReminderKit } from "./reminder_kit.ts";

export interface AppSettings {
  dataDir: string;
  daemonPath?: string;
  osascript: Osascript;
}

/** The routes into Reminders: EventKit and ReminderKit through daemons, and a script for flags. */
export class RemindersApp {
  readonly eventKit: Daemon;
  readonly kit: ReminderKit;
  readonly flags: FlagScript;

  constructor({ dataDir, daemonPath, osascript }: AppSettings) {
    const installer = new Installer(dataDir);
    const newDaemon = (): Daemon =>
      new Daemon(async (call) => daemonPath ?? await installer.executable(call));
    this.eventKit = newDaemon();
    this.kit = new ReminderKit(newDaemon);
    this.flags = new FlagScript(osascript);
  }

  /** For each patch, in order: the reminder as it reads back, or why it was not saved. */
  async update(patches: Patch[], call: Call): Promise<(ReminderRecord | ToolError)[]> {
    const { reminders, failures } = await this.eventKit.write({ op: "update", changes: patches }, call);
    const errors = new Map(failures.map((failure) => [failure.index, explain(failure)]));
    return patches.map((_, index) => errors.get(index) ?? reminders.shift() ?? nothingReadBack());
  }

  /** For each reminder, in order: itself once it is deleted, or why it is not. */
  async remove<T extends ReminderRecord>(reminders: T[], call: Call): Promise<(T | ToolError)[]> {
    const { failures } = await this.eventKit.write(
      { op: "remove", ids: reminders.map(({ id }) => id) },
      call,
    );
    const errors = new Map(failures.map((failure) => [failure.index, explain(failure)]));
    return reminders.map((reminder, index) => errors.get(index) ?? reminder);
  }

  async close(): Promise<void> {
    await Promise.all([this.eventKit.close(), this.kit.close()]);
  }
}

/** The result of a write to one thing, whose failure is the call's. */
export function only<T>([result]: (T | ToolError)[]): T {
  if (result === undefined) throw nothingReadBack();
  if (result instanceof ToolError) throw result;
  return result;
}

function nothingReadBack(): ToolError {
  return outcomeUnknown("Reminders", "The Reminders daemon did not report what it had saved.");
}
