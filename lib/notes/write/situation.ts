import type { NoteState } from "../app/protocol.ts";
import { ICLOUD_DEFAULT_FOLDER } from "../app/shortcut/workflow.ts";
import type { ReadContext } from "../context.ts";
import { plainText, titleOf } from "../document/plain_text.ts";
import type { Writable } from "../document/writable.ts";
import type { Library } from "../library/library.ts";
import type { Content, Folder, Note } from "../model.ts";
import { sureAddressOf } from "./address.ts";
import type { Situation } from "./route.ts";

/** What route.ts needs to know. Notes.app may yet show that Shortcuts cannot single the note out. */
export async function situationOf(
  context: Pick<ReadContext, "library" | "shortcut">,
  note: Note,
  content: Content,
): Promise<Situation> {
  const { library } = context;
  const shortcut = await context.shortcut();
  const elsewhere = `It makes notes only in iCloud${
    library.hidden ? ", and only if its default folder is not hidden" : ""
  }.`;
  const folder = library.folderOf(note);
  const [hasLanding, isShared] = [landingFor(library, folder) !== undefined, library.isShared(note)];
  const hasTrash = library.folders.trashOf(folder.account) !== undefined;
  const obstacle = isShared
    ? "It is shared."
    : !hasLanding
    ? elsewhere
    : hasTrash
    ? undefined
    : "Its account has no trash yet.";
  return {
    note,
    content,
    isShared,
    whyNoAppend: shortcut.can("append") ? undefined : shortcut.advice,
    whyNoCreate: !shortcut.can("create") ? shortcut.advice : hasLanding ? undefined : elsewhere,
    whyNoRefill: (lines) => obstacle ?? shortcut.whyNoRefill(lines, note.pinned),
    canSingleOut: (top) => sureAddressOf(library, cutDown(note, content, top)) !== undefined,
    makeable: (document) => shortcut.makeable(document).document,
    canKeepCopy: hasTrash && !(isShared && !library.folders.defaultOf(folder.account)),
    canStyleCode: library.database?.isFromMacOS26OrLater ?? false,
    canAddTags: shortcut.can("addTags"),
    hasTagLines: shortcut.setup.features.tagLine ?? false,
    canPin: shortcut.can("pin"),
  };
}

/** The note as Notes.app will show it once it has only this text. */
export function cutDown(
  { id, name }: Note,
  { document }: Content,
  top: Writable,
): Pick<NoteState, "id" | "name" | "plaintext"> {
  const title = titleOf(top.document);
  return { id, name: title === titleOf(document) ? name : title, plaintext: plainText(top.document) };
}

/** Where a note that the shortcut makes lands first. Nothing if it cannot make one for `destination`. */
export function landingFor({ folders }: Library, destination: Folder): Folder | undefined {
  const landing = folders.defaultOf(destination.account);
  return landing?.identifier === ICLOUD_DEFAULT_FOLDER ? landing : undefined;
}
