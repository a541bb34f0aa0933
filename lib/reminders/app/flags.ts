import * as z from "zod";
import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { Osascript, Script } from "../../system/osascript.ts";
import { idKey } from "../model.ts";
import source from "./reminders_script.js" with { type: "text" };

const SCRIPT: Script = { app: "Reminders", source };

const columns = z.object({ ids: z.array(z.string()), flags: z.array(z.boolean()) });
const flagState = z.object({ flagged: z.boolean().optional(), wasAlready: z.boolean().optional() });

/** Flags by script, which is slow and launches Reminders: for when ReminderKit or the database fails. */
export class FlagScript {
  constructor(private readonly osascript: Osascript) {}

  ping(call: Call): Promise<void> {
    return this.osascript.ping(SCRIPT, call);
  }

  /** By `idKey`. Scripts may not see subtasks. */
  async readAll(call: Call): Promise<Map<string, boolean | undefined>> {
    const { ids, flags } = await this.osascript.read(SCRIPT, { op: "flags" }, columns, call);
    if (ids.length !== flags.length) {
      throw new ToolError("unavailable", "Reminders changed while its flags were being read. Try again.");
    }
    return new Map(ids.map((id, index) => [idKey(id), flags[index]]));
  }

  /** Returns what the flag was. */
  async set(id: string, flagged: boolean, call: Call): Promise<boolean> {
    const after = await this.osascript.write(SCRIPT, { op: "setFlag", id, flagged }, flagState, call);
    if (after.flagged === flagged) return after.wasAlready ? flagged : !flagged;
    throw after.flagged === undefined
      ? new ToolError(
        "unsupported",
        "The flag was not set: a script cannot reach this reminder, which is usual for subtasks. Flag it in the app.",
      )
      : new ToolError("unavailable", "Reminders did not keep the flag; its account may have no flags.");
  }
}
