import type { Call } from "../../../common/call.ts";
import { ToolError } from "../../../common/errors.ts";
import type { Block, Document } from "../../document/model.ts";
import { type Feature, featuresIn, MARKDOWN_FEATURES, needsSpacing, withoutFeatures } from "./features.ts";
import { notSetUp, readSetup, type Setup } from "./record.ts";
import type { Operation, ShortcutRequest } from "./request.ts";
import { checkInstalled, type RunResult, runShortcut } from "./run.ts";
import type { ShortcutsApp } from "./shortcuts_app.ts";

const SWITCHED_OFF =
  "This server was started with --shortcuts off or --notes-dir, which switches the shortcut " +
  "off. Start it without that option, or make such changes in the Notes app.";

/** The shortcut as one call finds it: only what passed `setup` on this Mac can be run. */
export class Shortcut {
  static async open(app: ShortcutsApp | undefined, dataDir: string, call: Call): Promise<Shortcut> {
    const setup = app ? await readSetup(app, dataDir, call.stopping) : notSetUp(SWITCHED_OFF);
    return new Shortcut(app, setup, call);
  }

  private constructor(
    private readonly app: ShortcutsApp | undefined,
    readonly setup: Setup,
    private readonly call: Call,
  ) {}

  /** The same, with runs that end with another call. */
  during(call: Call): Shortcut {
    return new Shortcut(this.app, this.setup, call);
  }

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

  /** Why a note cannot be refilled with these lines, if so. Those that the script writes are not among them. */
  whyNoRefill(lines: Block[], isPinned: boolean): string | undefined {
    const { refill, features, reason } = this.setup;
    if (reason) return reason;
    if (refill === undefined) {
      return `Editing such a note in place has not been tried on this Mac. ${this.app?.runSetup}`;
    }
    if (!refill || !this.can("append") || !this.can("create")) return this.advice;
    const needed: Feature[] = [...featuresIn(lines), ...isPinned ? ["pins" as const] : []];
    if (!features.spacing && needsSpacing(lines)) needed.push("spacing");
    const failed = needed.filter((feature) => !features[feature]);
    if (failed.length === 0) return undefined;
    return `When setup tried it on this Mac, editing a note in place did not keep its ${
      failed.join(" or ")
    }.`;
  }

  /** What to send in place of `wanted`, given what Notes' Markdown does not make on this Mac. */
  makeable(wanted: Document): { document: Document; warnings: string[] } {
    const unmade = MARKDOWN_FEATURES.filter((feature) => this.setup.features[feature] === false);
    const met = featuresIn(wanted.blocks).filter((feature) => unmade.some((each) => each === feature));
    if (met.length === 0) return { document: wanted, warnings: [] };
    return {
      document: withoutFeatures(wanted, unmade),
      warnings: [
        `On this Mac the shortcut makes no ${met.join(" or ")}, so they were written in a plainer form.`,
      ],
    };
  }

  async requireInstalled(): Promise<void> {
    if (this.app && this.setup.copy) await checkInstalled(this.app, this.setup.copy, this.call);
  }

  run(request: ShortcutRequest): Promise<RunResult> {
    const { app, setup: { copy } } = this;
    if (!app || !copy || (request.operation !== "find" && !this.can(request.operation))) {
      throw new Error(`${request.operation} has not passed setup`);
    }
    return runShortcut(app, copy, request, this.call);
  }
}
