import { MARKDOWN_READINGS } from "./markdown_import.ts";

/** A note is written like any other; is never found; takes a write without effect; or makes the run fail. */
const TREATMENTS = ["works", "notFound", "ignored", "fails"];

/** What nobody has established, each with its possible readings. The first is the default. */
export const READINGS = {
  /** Whether a condition ignores case and accents. */
  conditions: ["loose", "exact"],
  /** See search.ts. */
  search: ["words", "substring", "fuzzy"],
  checklistItem: ["end", "firstList"],
  /** Where an added tag lands. */
  tags: ["newLine", "lastLine", "belowTitle"],
  locked: TREATMENTS,
  shared: TREATMENTS,
  otherAccounts: TREATMENTS,
  ...MARKDOWN_READINGS,
};

export const OPTIONS = {
  macOS: 27,
  /**
   * True: the shortcut is installed and allowed, and `setup` has run under these readings. Or a list of the
   * operations that passed, with "refill" if that did.
   */
  setUp: false,
  /** 1: that `setup` was of the first release, which tried no refill and no single features. */
  recordVersion: 2,
  readings: {},
  /** See search.ts. */
  searchLag: false,
  /** For so many milliseconds after a script, or the user, has set a note's whole body, the note is not found at all. */
  cutLag: 0,
  signedIn: true,
  /** Whether the user clicks Add Shortcut at once. If not, `clickAdd()` does. */
  addsShortcut: true,
  /**
   * What a copy's runs do until it is allowed. "allow": the user chooses Always Allow at once. "hang", "timeOut" and
   * "early" (exit 0): the run waits for `allow()`. "silent": exit 0 with nothing done. "deny": an error.
   */
  consent: "allow",
  /** The same for the prompt that a copy's first write has of its own. */
  writeConsent: "allow",
  /** Whether the user allows what a run in the foreground asks. That prompt always shows, unless they have said "deny". */
  allowsInForeground: true,
  /** Whether text, the input of a run in the foreground, is read as a dictionary. That has failed once, on 26. */
  readsText: true,
};

export const FAULT = {
  /** "run", "sign" or "open". */
  on: "run",
  /** The `operation` in the run's JSON input. By default, any. */
  operation: undefined,
  /** How many matching commands pass first, and how many it then strikes. */
  skip: 0,
  times: 1,
  /** How the command ends: never; with exit 1 and this message; or with exit 0 and no output. */
  hang: false,
  /** A hang in which the test clock runs on until the call gives up. */
  timeOut: false,
  error: undefined,
  silent: false,
  /** With one of those, nothing is written, unless this is true, or the number of writes that get through. */
  after: false,
  /** "run": all of it happens on `landLateWrites()`. "write": it finds its note now, and writes then. */
  late: undefined,
  /** Notes' actions do nothing, and the workflow goes on to its answer. */
  ignore: false,
  /** Called first: a user's edit, for one. */
  meanwhile: undefined,
};

export function readingsOf(given) {
  for (const [name, reading] of Object.entries(given)) {
    if (!READINGS[name]?.includes(reading)) throw new Error(`"${reading}" is no reading of "${name}"`);
  }
  return {
    ...Object.fromEntries(Object.entries(READINGS).map(([name, [first]]) => [name, first])),
    ...given,
  };
}
