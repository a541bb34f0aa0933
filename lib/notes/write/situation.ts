import { ICLOUD_DEFAULT_FOLDER } from "../app/shortcut/workflow.ts";
import type { ReadContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import type { Content, Folder, Note } from "../model.ts";
import type { Situation } from "./route.ts";

/** What route.ts needs to know. Whether Shortcuts can single the note out is only known by asking Notes.app. */
export async function situationOf(context: ReadContext, note: Note, content: Content): Promise<Situation> {
  const { library } = context;
  const shortcut = await context.shortcut();
  const elsewhere = `It makes notes only in iCloud${
    library.hidden ? ", and only if its default folder is not hidden" : ""
  }.`;
  const hasLanding = landingFor(library, library.folderOf(note)) !== undefined;
  return {
    note,
    content,
    isShared: library.isShared(note),
    whyNoAppend: shortcut.can("append") ? undefined : shortcut.advice,
    whyNoCreate: !shortcut.can("create") ? shortcut.advice : hasLanding ? undefined : elsewhere,
    canStyleCode: canStyleCode(library),
    canAddTags: shortcut.can("addTags"),
    canPin: shortcut.can("pin"),
  };
}

export function canStyleCode(library: Library | undefined): boolean {
  return library?.database?.isFromMacOS26OrLater ?? false;
}

/** Where a note that the shortcut makes lands first. Nothing if it cannot make one for `destination`. */
export function landingFor({ folders }: Library, destination: Folder): Folder | undefined {
  const landing = folders.defaultOf(destination.account);
  return landing?.identifier === ICLOUD_DEFAULT_FOLDER ? landing : undefined;
}
