import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { ToolError } from "../../../common/errors.ts";
import { type Exit, explainMissing, type runProgram } from "../../../system/process.ts";
import type { Form } from "./workflow.ts";

export const SYSTEM_SHORTCUTS = "/usr/bin/shortcuts";
const FIRST_MACOS = 26;
const METADATA_FROM_BIN =
  "../../System/Applications/Notes.app/Contents/Resources/Metadata.appintents/extract.actionsdata";

const metadata = z.object({
  actions: z.record(z.string(), z.object({ parameters: z.array(z.object({ name: z.string() })).catch([]) })),
});

/** One installed copy of the shortcut. Adding the same file again makes another, with a new id and no consent. */
export interface Copy {
  id: string;
  form: Form;
  /** The version of its workflow. */
  workflow: number;
}

/**
 * Shortcuts, and the Mac that it runs on. `sw_vers`, `open` and Notes.app are looked for around the `shortcuts`
 * executable, as they lie around /usr/bin/shortcuts. If it stands alone, as a wrapper would, the system's are used.
 */
export class ShortcutsApp {
  readonly #bin: string;
  #macOS?: number;

  constructor(
    readonly path: string,
    private readonly launch: typeof runProgram,
    private readonly setupCommand: string,
  ) {
    this.#bin = dirname(existsSync(join(dirname(path), "sw_vers")) ? path : SYSTEM_SHORTCUTS);
  }

  /** The sentence that ends any message whose cure is `setup`. */
  get runSetup(): string {
    return `Run \`${this.setupCommand}\` in Terminal.`;
  }

  /** The major version. Throws if it is too old for the shortcut. */
  async macOS(kill: AbortSignal): Promise<number> {
    this.#macOS ||= parseInt(
      (await this.#start(join(this.#bin, "sw_vers"), ["-productVersion"], kill)).stdout,
    );
    if (!this.#macOS) {
      throw new ToolError("unavailable", "sw_vers did not give the macOS version. Try again.");
    }
    if (this.#macOS >= FIRST_MACOS) return this.#macOS;
    throw new ToolError(
      "unsupported",
      `The shortcut is not available on this macOS: it needs macOS ${FIRST_MACOS} or later, and this is ` +
        `macOS ${this.#macOS}. Make such changes in the Notes app instead.`,
    );
  }

  /** The form of workflow that this Notes understands. Its version number is the same for both. */
  async form(kill: AbortSignal): Promise<Form> {
    const macOS = await this.macOS(kill);
    const path = join(this.#bin, METADATA_FROM_BIN);
    const { actions } = await Deno.readTextFile(path).then((text) => metadata.parse(JSON.parse(text))).catch(
      () => {
        throw new ToolError("unsupported", `The list of Notes' actions, ${path}, cannot be read.`);
      },
    );
    const takesMarkdown = (intent: string): boolean | undefined =>
      actions[intent]?.parameters.some(({ name }) => name === "interpretAsMarkdown");
    if (takesMarkdown("AppendToNoteLinkAction") && takesMarkdown("CreateNoteLinkAction")) return 27;
    if (actions.AppendMarkdownToNoteLinkAction && actions.CreateNoteFromMarkdownLinkAction) return 26;
    throw new ToolError(
      "unsupported",
      `Notes on macOS ${macOS} has none of the Markdown actions that this release knows. Look for an update.`,
    );
  }

  /** The id of the shortcut with this name, if there is one. Two are an error. */
  async idOf(name: string, kill: AbortSignal): Promise<string | undefined> {
    const { success, stdout } = await this.command(["list", "--show-identifiers"], kill);
    if (!success) {
      throw new ToolError(
        "unavailable",
        "Shortcuts did not list its shortcuts. Open the Shortcuts app, and try again.",
      );
    }
    const ids = [...stdout.matchAll(/^(.*) \(([\dA-F-]{36})\)$/gim)].filter((line) => line[1] === name);
    if (ids.length > 1) {
      throw new ToolError(
        "unavailable",
        `The shortcut "${name}" is installed ${ids.length} times. ` +
          `Delete all but one in the Shortcuts app. ${this.runSetup}`,
      );
    }
    return ids[0]?.[2];
  }

  /** Runs `shortcuts`, with nothing on its stdin. A ToolError means that it could not be started. */
  command(args: string[], kill: AbortSignal): Promise<Exit> {
    return this.#start(this.path, args, kill);
  }

  open(fileOrUrl: string, kill: AbortSignal): Promise<Exit> {
    return this.#start(join(this.#bin, "open"), [fileOrUrl], kill);
  }

  #start(program: string, args: string[], kill: AbortSignal): Promise<Exit> {
    const need = `The shortcut needs a Mac with macOS ${FIRST_MACOS} or later.`;
    return this.launch(program, args, { kill }).catch(explainMissing(program, need));
  }
}
