import { z } from "zod";
import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { Osascript, Script } from "../../system/osascript.ts";
import source from "./notes_script.js" with { type: "text" };
import { type AccountInApp, type Refusal, refusal, type Request, RESULTS } from "./protocol.ts";

const SCRIPT: Script = { app: "Notes", source };

/** Notes.app, as far as the script reaches it. */
export class NotesApp {
  /** Without `osascript`, the store is not this Mac's own, and Notes.app is left alone. */
  constructor(private readonly osascript: Osascript | undefined) {}

  requireInUse(): Osascript {
    if (this.osascript) return this.osascript;
    throw new ToolError(
      "unsupported",
      "This store was given with --notes-dir, so it is only read, and Notes.app is not used. " +
        "To change notes, start the server on a Mac without that option.",
    );
  }

  /** Nothing if Notes.app is not in use. */
  accounts(call: Call): Promise<AccountInApp[]> | undefined {
    return this.osascript?.read(SCRIPT, { op: "accounts" } satisfies Request, RESULTS.accounts, call);
  }

  read<T>(request: Request, result: z.ZodType<T>, call: Call): Promise<T | Refusal> {
    return this.requireInUse().read(SCRIPT, request, z.union([refusal, result]), call);
  }

  write<T>(request: Request, result: z.ZodType<T>, call: Call): Promise<T | Refusal> {
    return this.requireInUse().write(SCRIPT, request, z.union([refusal, result]), call);
  }
}
