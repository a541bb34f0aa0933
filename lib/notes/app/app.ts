import * as z from "zod";
import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { Osascript, Script } from "../../system/osascript.ts";
import type { CoolDown } from "./cool_down.ts";
import {
  type AccountInApp,
  type HiddenFolders,
  type Refusal,
  refusal,
  type Request,
  RESULTS,
} from "./protocol.ts";
import access from "./script/access.js" with { type: "text" };
import folders from "./script/folders.js" with { type: "text" };
import guards from "./script/guards.js" with { type: "text" };
import hidden from "./script/hidden.js" with { type: "text" };
import main from "./script/main.js" with { type: "text" };
import namesakes from "./script/namesakes.js" with { type: "text" };
import notes from "./script/notes.js" with { type: "text" };
import text from "./script/text.js" with { type: "text" };

// JavaScriptCore has no modules, so the files become one, each below those that it builds on.
const source = [text, hidden, access, guards, notes, folders, namesakes, main].join("\n").replace(
  /^import [^;]*;|^export /gm,
  "",
);
const SCRIPT: Script = { app: "Notes", source };

/** Notes.app, as far as the script reaches it. */
export class NotesApp {
  /** Without `osascript`, the store is not this Mac's own, and Notes.app is left alone. */
  constructor(
    private readonly osascript: Osascript | undefined,
    private readonly hidden?: HiddenFolders,
    private readonly coolDown?: CoolDown,
  ) {}

  /** The same for one call, with a script that neither reads nor changes what the `hidden` folders hold. */
  forCall(hidden: HiddenFolders | undefined, coolDown?: CoolDown): NotesApp {
    return new NotesApp(this.osascript, hidden, coolDown);
  }

  get isInUse(): boolean {
    return this.osascript !== undefined;
  }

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
    return this.requireInUse().read(
      SCRIPT,
      { ...request, hidden: this.hidden },
      z.union([refusal, result]),
      call,
    );
  }

  /** A read after a write. It is made even if the call was cancelled, so that the write's outcome stays known. */
  readBack<T>(request: Request, result: z.ZodType<T>, call: Call): Promise<T | Refusal> {
    return this.read(request, result, { ...call, cancelled: call.expired, stopping: call.expired });
  }

  async write<T>(request: Request, result: z.ZodType<T>, call: Call): Promise<T | Refusal> {
    const notes = "note" in request ? [request.note] : "notes" in request ? request.notes : [];
    if (notes.length > 0) await this.coolDown?.wait(notes.map(({ id }) => id), call);
    return this.requireInUse().write(
      SCRIPT,
      { ...request, hidden: this.hidden },
      z.union([refusal, result]),
      call,
    );
  }
}
