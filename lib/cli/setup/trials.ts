import { OPERATION_NAMES } from "../../notes/app/shortcut/record.ts";
import type { Address, Operation, Request } from "../../notes/app/shortcut/request.ts";
import { type RunResult, runShortcut } from "../../notes/app/shortcut/run.ts";
import type { Copy, ShortcutsApp } from "../../notes/app/shortcut/shortcuts_app.ts";
import type { Library } from "../../notes/library/library.ts";
import { noteWithId } from "../../notes/library/lookup.ts";
import { type Experiment, experimentsOn, type Look, lookAt } from "./experiments.ts";
import type { Scratch } from "./scratch.ts";

const [PHRASE, TWIN_PHRASE] = ["The shortcut is tried here", "This one must stay as it was"];
const FIND_PAUSE_MS = 2_000;
const NO_CONSENT =
  "Shortcuts gave no answer, as happens until it may use Notes. Choose Always Allow at its " +
  "prompt, or allow Notes under Privacy in the shortcut's details. Then run setup again.";
const DEFAULT_HIDDEN =
  "It would make a note in the default folder, which is hidden. Run setup without --exclude-folder.";
const NEEDS_ICLOUD = "Making notes also needs iCloud in Notes. On macOS 26, it must be the default account.";

/**
 * Tries the shortcut on a scratch note that has a twin of the same title. A trial returns why it failed, if it
 * did, and throws if none can be made: on an interruption, say, or when the shortcut is gone.
 */
export class Trials {
  readonly #note: Address;
  readonly #experiments: Record<Operation, Experiment>;
  readonly #passed = new Set<Operation>();

  static async prepare(scratch: Scratch, app: ShortcutsApp, copy: Copy): Promise<Trials> {
    const twin = await scratch.addNote(scratch.name, TWIN_PHRASE);
    const note = await scratch.addNote(scratch.name, PHRASE);
    for (const id of [twin, note]) await scratch.awaitStored(id);
    return new Trials(scratch, app, copy, { note, twin });
  }

  private constructor(
    private readonly scratch: Scratch,
    private readonly app: ShortcutsApp,
    private readonly copy: Copy,
    private readonly ids: { note: string; twin: string },
  ) {
    this.#note = { title: scratch.name, phrase: PHRASE };
    this.#experiments = experimentsOn(this.#note);
  }

  /** The workflow's guard must let one note through, and neither two nor none. Finding changes nothing. */
  async tryFinding(): Promise<string | undefined> {
    const { title } = this.#note;
    for (const phrase of [TWIN_PHRASE, PHRASE]) {
      const failure = await this.#awaitFound({ title, phrase });
      if (failure) return failure;
    }
    for (const note of [{ title }, { title, phrase: "No note says so" }]) {
      const { outcome } = await this.#run({ operation: "find", note });
      if (outcome !== "refused") return "The shortcut did not refuse a search that fits two notes, or none.";
    }
    return undefined;
  }

  async try(operation: Operation): Promise<string | undefined> {
    const { scratch, ids } = this;
    const { request, needs, problem } = this.#experiments[operation];
    if (needs && !this.#passed.has(needs)) return `It cannot be tried without "${OPERATION_NAMES[needs]}".`;
    const hidesDefault = (library: Library) => library.hidden?.folders.some(({ isDefault }) => isDefault);
    if (operation === "create" && await scratch.stored(hidesDefault)) return DEFAULT_HIDDEN;
    const look = (library: Library, id: string): Look => lookAt(library, noteWithId(library, id));
    const before = await scratch.stored((library) => ({
      note: look(library, ids.note),
      twin: JSON.stringify(look(library, ids.twin)),
    }));
    const { outcome } = await this.#run(request);
    if (outcome === "unknown") {
      if (operation !== "create") return NO_CONSENT;
      // If it did make the note, that can be cleared away only once the store has it.
      await scratch.catchUp();
      return `${NO_CONSENT} ${NEEDS_ICLOUD}`;
    }
    if (outcome === "refused") return "The shortcut did not find the scratch note.";

    const problemIn = (library: Library): string | undefined =>
      JSON.stringify(look(library, ids.twin)) === before.twin
        ? problem(look(library, ids.note), before.note, library)
        : "another scratch note changed";
    let found = await scratch.watch(scratch.patience.settle, problemIn);
    if (found) {
      await scratch.catchUp();
      found = await scratch.watch(scratch.patience.settle, problemIn);
    }
    if (found) return `The shortcut said that it was done, but ${found}.`;
    this.#passed.add(operation);
    return undefined;
  }

  /** A new note is not found at once, and a first run can end while its prompt is still open. */
  async #awaitFound(note: Address): Promise<string | undefined> {
    const { lag, consent, settle } = this.scratch.patience;
    const startedAt = performance.now();
    for (let hasAsked = false;;) {
      const { outcome } = await this.#run({ operation: "find", note });
      if (outcome === "done") return undefined;
      const isSilent = outcome === "unknown";
      if (performance.now() - startedAt > (isSilent ? consent : lag)) {
        return isSilent
          ? NO_CONSENT
          : "Shortcuts does not find new notes. Restart Notes, then run setup again.";
      }
      if (isSilent && !hasAsked) console.log("No answer yet. If Shortcuts is asking, choose Always Allow.");
      hasAsked ||= isSilent;
      await this.scratch.pause(isSilent ? settle : Math.min(settle, FIND_PAUSE_MS));
    }
  }

  async #run(request: Request): Promise<RunResult> {
    const { scratch, app, copy } = this;
    using call = scratch.startCall();
    // Unlike a tool's run, this one is killed on an interruption: only scratch notes are at stake.
    const killable = { ...call, expired: AbortSignal.any([call.expired, call.cancelled]) };
    const run = (): Promise<RunResult> => runShortcut(app, copy, request, killable);
    const result = await (request.operation === "find" ? run() : scratch.locked(call, run));
    scratch.interrupted.throwIfAborted();
    if (result.outcome === "not_started") throw result.error;
    return result;
  }
}
