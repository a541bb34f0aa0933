import { clock } from "../../common/clock.ts";
import { type Feature, MARKDOWN_FEATURES, type MarkdownFeature } from "../../notes/app/shortcut/features.ts";
import { OPERATION_NAMES } from "../../notes/app/shortcut/record.ts";
import type { Address, Operation, ShortcutRequest } from "../../notes/app/shortcut/request.ts";
import { runInForeground, type RunResult, runShortcut } from "../../notes/app/shortcut/run.ts";
import type { Copy, ShortcutsApp } from "../../notes/app/shortcut/shortcuts_app.ts";
import { fromMarkdown } from "../../notes/document/from_markdown.ts";
import { isBlankLine } from "../../notes/document/spans.ts";
import { arePartOfText } from "../../notes/document/tags.ts";
import { toWritable } from "../../notes/document/writable.ts";
import type { Library } from "../../notes/library/library.ts";
import { noteWithId } from "../../notes/library/lookup.ts";
import { poll } from "../doctor/trial.ts";
import {
  difference,
  EMPTY,
  experimentsOn,
  keepsSpacing,
  linesAbove,
  problemWith,
  type Sample,
  samplesOf,
  type StoredNote,
  storedNote,
  TAG,
} from "./experiments.ts";
import type { Scratch } from "./scratch.ts";

const [PHRASE, TWIN_PHRASE] = ["The shortcut is tried here", "This one must stay as it was"];
const [ADDED, REFILLED] = ["Added", "Refilled"];
/** How long to wait for Shortcuts to find a new note, for the user to answer a prompt, and for a write to show. */
const WAIT_MS = { search: 180_000, consent: 90_000, write: 5_000 };
const NO_CONSENT =
  "Shortcuts gave no answer, as happens until it may use Notes. Choose Always Allow at its " +
  "prompt, or allow Notes under Privacy in the shortcut's details. Then try again.";
const DEFAULT_HIDDEN =
  "It would make a note in the default folder, which is hidden. Try again without --exclude-folder.";
const NEEDS_ICLOUD = "Making notes also needs iCloud in Notes. On macOS 26, it must be the default account.";

/** Why each of the things that were tried failed, if it did. */
export type Failures<Name extends string> = Map<Name, string | undefined>;

/** Makes the two scratch notes, and waits until the store has them. */
export async function prepareTrials(scratch: Scratch, app: ShortcutsApp, copy: Copy): Promise<Trials> {
  const twin = await scratch.addNote(scratch.name, TWIN_PHRASE);
  const note = await scratch.addNote(scratch.name, PHRASE);
  for (const id of [twin, note]) await scratch.awaitStored(id);
  return new Trials(scratch, app, copy, { note, twin });
}

/**
 * Tries the shortcut on a scratch note that has a twin of the same title. A trial returns why it failed, if it
 * did, and throws if none can be made: on an interruption, say, or when the shortcut is gone.
 */
class Trials {
  readonly #note: Address;
  readonly #passed = new Set<Operation>();
  /** What appending has made. */
  #made: MarkdownFeature[] = [];
  #wasNotAllowed = false;

  constructor(
    private readonly scratch: Scratch,
    private readonly app: ShortcutsApp,
    private readonly copy: Copy,
    private readonly ids: { note: string; twin: string },
  ) {
    this.#note = { title: scratch.name, phrase: PHRASE };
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
    const { scratch } = this;
    const { request, needs, problem } = experimentsOn(this.#note, this.#made)[operation];
    if (needs && !this.#passed.has(needs)) return `It cannot be tried without "${OPERATION_NAMES[needs]}".`;
    const hidesDefault = (library: Library) => library.hidden?.folders.some(({ isDefault }) => isDefault);
    if (operation === "create" && await scratch.stored(hidesDefault)) return DEFAULT_HIDDEN;
    let before = await scratch.stored((library) => this.#notesIn(library));
    let { outcome } = await this.#run(request);
    if (outcome === "unknown" && await this.#getConsent(request)) {
      // Any of the runs so far may have written, so the trial starts over.
      await scratch.catchUp();
      before = await scratch.stored((library) => this.#notesIn(library));
      ({ outcome } = await this.#run(request));
      // A note from an earlier run would pass for this one's, which could then not be cleared away.
      await scratch.catchUp();
    }
    if (outcome === "unknown") {
      if (operation !== "create") return NO_CONSENT;
      // If it did make the note, that can be cleared away only once the store has it.
      await scratch.catchUp();
      return `${NO_CONSENT} ${NEEDS_ICLOUD}`;
    }
    if (outcome === "refused") return "The shortcut did not find the scratch note.";

    const problemIn = (library: Library): string | undefined => {
      const { note, twin } = this.#notesIn(library);
      return JSON.stringify(twin) === JSON.stringify(before.twin)
        ? problem(note, before.note, library)
        : "another scratch note changed";
    };
    const found = await this.#settled(problemIn);
    if (found) return `The shortcut said that it was done, but ${found}.`;
    this.#passed.add(operation);
    return undefined;
  }

  /** Appends each feature in a run of its own, so that one which Notes cannot take spoils no other. */
  async tryMarkdown(): Promise<Failures<MarkdownFeature>> {
    for (const feature of MARKDOWN_FEATURES) {
      await this.#run({
        operation: "append",
        note: this.#note,
        markdown: samplesOf(ADDED, [feature]).markdown,
      });
    }
    const failures = await this.#judge(
      MARKDOWN_FEATURES,
      (feature, note) => problemWith(ADDED, feature, note),
    );
    this.#made = MARKDOWN_FEATURES.filter((feature) => !failures.get(feature));
    return failures;
  }

  /** Cuts the scratch note down by script, as a refill does, and appends all that Markdown has made before. */
  async tryRefill(): Promise<Failures<Feature | "refill">> {
    const { scratch, ids } = this;
    const failed = (why: string): Failures<"refill"> => new Map([["refill", why]]);
    const lacking = (["append", "create"] as const).find((operation) => !this.#passed.has(operation));
    if (lacking) return failed(`it cannot be tried without "${OPERATION_NAMES[lacking]}"`);
    const identity = (library: Library): string => {
      const { identifier, folderId, createdAt } = noteWithId(library, ids.note) ?? {};
      return JSON.stringify([identifier, folderId, createdAt]);
    };
    const before = await scratch.stored(identity);
    if (this.#passed.has("pin")) await this.#run({ operation: "pin", note: this.#note });

    // A note may be cut down to its title, or keep lines that only a script can write.
    const note = { title: `${scratch.name} refill` };
    const top = `# ${note.title}\n<u>underlined</u>`;
    for (const kept of [`# ${note.title}`, top]) {
      await scratch.rewrite(ids.note, fromMarkdown(kept));
      if (await this.#awaitFound(note)) return failed("Shortcuts does not find a note that was cut down");
    }
    const samples: Sample[] = ["text", ...this.#made];
    await this.#run({ operation: "append", note, markdown: samplesOf(REFILLED, samples).markdown });
    if (this.#passed.has("addTags")) await this.#run({ operation: "addTags", note, tags: [TAG] });

    const wantedTop = { ...EMPTY, ...toWritable(fromMarkdown(top)).document };
    return this.#judge(
      ["refill", ...this.#made, "tags", "pins", "spacing", "seam", "tagLine"],
      (name, stored, library) => {
        const above = linesAbove(REFILLED, stored);
        const unless = (isSo: boolean, problem: string): string | undefined => isSo ? undefined : problem;
        switch (name) {
          case "refill":
            return unless(identity(library) === before, "the note's id, folder or creation date changed") ??
              problemWith(REFILLED, "text", stored) ?? difference({ ...EMPTY, blocks: above }, wantedTop);
          case "tags":
            return unless(String(stored.tags) === TAG, "the tag was not put back");
          case "pins":
            return unless(stored.pin, "the note is not pinned");
          case "spacing":
            return unless(
              samples.every((sample) => keepsSpacing(REFILLED, sample, stored)),
              "empty lines were added",
            );
          case "seam":
            return unless(!above.some(isBlankLine), "an empty line was added below the title");
          case "tagLine":
            return unless(!arePartOfText(stored, [TAG]), "the tag joined a line");
          default:
            return problemWith(REFILLED, name, stored);
        }
      },
    );
  }

  async #judge<Name extends string>(
    names: readonly Name[],
    problem: (name: Name, note: StoredNote, library: Library) => string | undefined,
  ): Promise<Failures<Name>> {
    const failures: Failures<Name> = new Map();
    await this.#settled((library) => {
      const { note } = this.#notesIn(library);
      for (const name of names) failures.set(name, problem(name, note, library));
      return failures.values().find(Boolean);
    });
    return failures;
  }

  /** A problem counts only once the store is known to have every write. */
  async #settled(problemIn: (library: Library) => string | undefined): Promise<string | undefined> {
    if (!await this.scratch.watch(WAIT_MS.write, problemIn)) return undefined;
    await this.scratch.catchUp();
    return this.scratch.watch(WAIT_MS.write, problemIn);
  }

  #notesIn(library: Library): { note: StoredNote; twin: StoredNote } {
    const stored = (id: string): StoredNote => storedNote(library, noteWithId(library, id));
    return { note: stored(this.ids.note), twin: stored(this.ids.twin) };
  }

  /** A new note is not found at once. */
  async #awaitFound(note: Address): Promise<string | undefined> {
    const request = { operation: "find", note } as const;
    let isSilent = false;
    const failure = await poll(WAIT_MS.search, async () => {
      const { outcome } = await this.#run(request);
      isSilent = outcome === "unknown" && !await this.#getConsent(request);
      if (outcome === "done" || isSilent) return undefined;
      return "Shortcuts does not find new notes. Restart Notes, then try again.";
    }, this.scratch.interrupted);
    return isSilent ? NO_CONSENT : failure;
  }

  /**
   * A prompt may never show for a run from the command line, and finding and writing each have their own. So this
   * starts a run in the Shortcuts app, and returns whether the command line then gets an answer.
   */
  async #getConsent(request: ShortcutRequest): Promise<boolean> {
    if (this.#wasNotAllowed) return false;
    const { scratch: { interrupted }, app, copy } = this;
    console.log(
      "No answer yet, so the shortcut now runs in the Shortcuts app. Choose Always Allow there. Waiting…",
    );
    const withoutFile: ShortcutRequest = request.operation === "attach"
      ? { operation: "append", note: this.#note, markdown: "A line" }
      : request;
    await runInForeground(app, copy, withoutFile, interrupted);
    const silence = async (): Promise<true | undefined> =>
      (await this.#run(request)).outcome === "unknown" || undefined;
    await clock.wait(WAIT_MS.write, interrupted);
    this.#wasNotAllowed = await poll(WAIT_MS.consent, silence, interrupted) ?? false;
    return !this.#wasNotAllowed;
  }

  async #run(request: ShortcutRequest): Promise<RunResult> {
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
