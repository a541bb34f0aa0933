import { outcomeUnknown, ToolError } from "../../common/errors.ts";
import { scriptFailure } from "../../system/osascript.ts";
import type { Note } from "../model.ts";
import type { Refusal, StepResult } from "./protocol.ts";

export function subjectOf({ name }: Note): string {
  return `The note "${name}"`;
}

/** Why a step did not come off, or nothing if it did. `subject` is such as `The note "Rent"`. */
export function stepError(step: StepResult, subject: string): ToolError | undefined {
  if ("refused" in step) return refusalError(step, subject);
  if (step.outcome === "failed") return scriptFailure("Notes", step.errorNumber);
  if (step.outcome === "unknown") return outcomeUnknown("Notes", `Notes reported error ${step.errorNumber}.`);
  return undefined;
}

export function refusalError({ refused, note, folder }: Refusal, subject: string): ToolError {
  if (refused === "unconfirmed") return outcomeUnknown("Notes", "Notes did not confirm the change.");
  const later = "Notes can take a moment to save a change: read it again shortly, then repeat the call.";
  const errors: Record<typeof refused, [ToolError["code"], string]> = {
    no_note: ["not_found", "no longer exists in Notes.app. Look for it with notes_search."],
    no_folder: ["not_found", "needs a folder that no longer exists in Notes.app. See notes_list_folders."],
    locked: ["locked", "is locked, and can only be read or changed in Notes."],
    trashed: ["not_found", "is in the trash. Bring it back with notes_restore_note first."],
    not_trashed: ["conflict", "is not in the trash. To move it, use notes_move."],
    moved: ["conflict", `was moved in Notes.app, and was left there. ${later}`],
    edited: [
      "conflict",
      `was just edited in Notes.app, and was left as it is. ${later}`,
    ],
    renamed: [
      "conflict",
      `is now named "${note?.name}" in Notes.app, and was left as it is. If it is still the one meant, pass its id, ${note?.id}.`,
    ],
    unmatched: [
      "conflict",
      "was left as it is, because it may no longer meet the conditions in Notes.app: its sharing changed, or a " +
      `note that it duplicates or links to did. ${later}`,
    ],
    folder_changed: [
      "conflict",
      `was stopped, because a folder that it relies on was renamed or moved in Notes.app: "${folder?.name}", ` +
      `${folder?.id}. ${later}`,
    ],
    default_hidden: [
      "permission_denied",
      "would have to be made in the default folder, which is hidden by --exclude-folder. Name a folder.",
    ],
    no_place_for_copy: [
      "permission_denied",
      "was left as it is, because it is shared and the default folder is hidden by --exclude-folder, so there is no " +
      "private place for a copy of its old text. Use patch, or change it in Notes.",
    ],
    holds_hidden: [
      "permission_denied",
      "was stopped, because it holds a folder that is hidden by --exclude-folder. Ask the user to do this in Notes.",
    ],
    name_taken: [
      "conflict",
      "was stopped, because a folder beside it already has that name. Choose another.",
    ],
    unplaced: [
      "unavailable",
      "was left as it is, because Notes does not tell which folder it is in, or whether it is in the trash. " +
      "Try again; if that fails, quit Notes and open it again.",
    ],
    copy_not_trashed: [
      "unavailable",
      "was left as it is, because a copy of its old text could not be put in the trash first. " +
      "Change it in Notes.",
    ],
    shared: [
      "unsupported",
      "is shared with other people, and was left as it is. Ask the user to do this in Notes.",
    ],
    now_shared: [
      "conflict",
      "was not put back, because other people would then see it: the note or folder, or the one that it came from, has " +
      "been shared since. If the user wants that, use notes_move, notes_restore_note, notes_update or notes_rename_folder.",
    ],
    no_trash: [
      "unsupported",
      "is in an account with no trash, so this could erase text for good. Do it in Notes.",
    ],
    not_empty: ["conflict", `holds something new in Notes.app, and was left where it is. ${later}`],
    copy_differs: [
      "would_lose_content",
      "was left as it is, because Notes did not keep a true copy of its text. Append to it, or make a new note.",
    ],
    adds_size: [
      "would_lose_content",
      "was left as it is, because Notes would write its changed default text size into the text. Change it in Notes.",
    ],
    busy: [
      "unavailable",
      "was left as it is, because notes keep changing, as during a sync. Try again in a moment.",
    ],
    no_effect: ["unavailable", "is unchanged: Notes accepted the command but did nothing. Try it in Notes."],
  };
  const [code, predicate] = errors[refused];
  return new ToolError(code, `${subject} ${predicate}`);
}
