import type { Call } from "../../../common/call.ts";
import { ToolError } from "../../../common/errors.ts";
import { readSetup, type Setup } from "./record.ts";
import type { Operation, Request } from "./request.ts";
import { checkInstalled, type RunResult, runShortcut } from "./run.ts";
import type { ShortcutsApp } from "./shortcuts_app.ts";

const SWITCHED_OFF =
  "This server was started with --shortcuts off or --notes-dir, which switches the shortcut " +
  "off. Start it without that option, or make such changes in the Notes app.";

/** The shortcut as one call finds it: only what passed `setup` on this Mac can be run. */
export class Shortcut {
  static async open(app: ShortcutsApp | undefined, dataDir: string, call: Call): Promise<Shortcut> {
    const setup: Setup = app
      ? await readSetup(app, dataDir, call.stopping)
      : { passed: [], reason: SWITCHED_OFF };
    return new Shortcut(app, setup, call);
  }

  private constructor(
    private readonly app: ShortcutsApp | undefined,
    readonly setup: Setup,
    private readonly call: Call,
  ) {}

  can(operation: Operation): boolean {
    return this.setup.passed.some((passed) => passed === operation);
  }

  /** Why an operation is off, and what to do about it. */
  get advice(): string {
    return this.setup.reason ?? `This did not pass its last trial on this Mac. ${this.app?.runSetup}`;
  }

  /** Why these cannot all be run, if so. `subject` is such as "add_tags". */
  obstacle(subject: string, operations: Operation[]): ToolError | undefined {
    if (operations.every((operation) => this.can(operation))) return undefined;
    return new ToolError(
      "unsupported",
      `${subject} needs the shortcut. ${this.advice}`,
    );
  }

  async requireInstalled(): Promise<void> {
    if (this.app && this.setup.copy) await checkInstalled(this.app, this.setup.copy, this.call);
  }

  run(request: Request): Promise<RunResult> {
    const { app, setup: { copy } } = this;
    if (!app || !copy || (request.operation !== "find" && !this.can(request.operation))) {
      throw new Error(`${request.operation} has not passed setup`);
    }
    return runShortcut(app, copy, request, this.call);
  }
}
