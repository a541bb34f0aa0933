import { type Candidate, ToolError } from "../../common/errors.ts";
import { allNamed, ambiguous, namedAlike, nameKey, type Naming, notFound } from "../../common/names.ts";
import { formatInstant } from "../../common/replies.ts";
import { titleOf } from "../document/plain_text.ts";
import { type Library, requireStore } from "./library.ts";
import { type Folder, identifierInLink, type Note } from "../model.ts";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** A note by its id, UUID or link, trashed or not. */
export function noteWithId(library: Library, id: string): Note | undefined {
  const note = library.noteWithKey(library.keyOf(id));
  if (note) return isSameId(note.id, id) ? note : undefined;
  const uuid = identifierInLink(id) ?? id.trim();
  if (!UUID.test(uuid)) return undefined;
  const wanted = uuid.toUpperCase();
  const hasIt = (note: Note): boolean => note.identifier?.toUpperCase() === wanted;
  return library.live.find(hasIt) ?? library.trashed.find(hasIt);
}

/** A note by id, or by name in the first of `groups` that has one of that name. */
export function findNote(library: Library, wanted: string, groups: Note[][] = [library.live]): Note {
  const { withMail } = library;
  if (withMail) {
    const note = findNote(
      withMail,
      wanted,
      groups.map((group) => group === library.live ? withMail.live : group),
    );
    if (note.partial) throw inMailAccount(note);
    return note;
  }
  const byId = noteWithId(library, wanted);
  if (byId) return byId;
  explainFreshId(library, wanted);
  const naming = noteNaming(library, wanted);
  // A look-alike in one group must not beat the true name in the next, or in the trash.
  const alike = new Set(namedAlike([...groups.flat(), ...library.trashed], wanted, naming.names));
  for (const group of groups) {
    const matches = allNamed(group.filter((note) => alike.has(note)), wanted, naming.names);
    if (matches.length > 1) throw ambiguous(matches, wanted, naming);
    if (matches[0]) return matches[0];
  }
  const trashed = allNamed(library.trashed, wanted, naming.names);
  if (trashed.length === 0) throw notFound(groups.flat(), wanted, naming);
  throw new ToolError(
    "not_found",
    `The only note named "${wanted}" is in the trash. Pass its id, or bring it back with notes_restore_note.`,
    trashed.slice(0, 5).map(naming.candidate),
  );
}

/** Notes.app gives out an id at once, but another server can only find it once the store has it. */
export function explainFreshId(library: Library, id: string): void {
  const inMail = library.withMail && noteWithId(library.withMail, id);
  if (inMail?.partial) throw inMailAccount(inMail);
  if (UUID.test(identifierInLink(id) ?? id.trim())) requireStore(library, "the links or UUIDs of notes");
  if (library.keyOf(id) === undefined) return;
  // Whether it was ever saved would tell a hidden id from one that never existed.
  if (!library.hidden && library.hasSaved(id)) return;
  throw new ToolError(
    "not_found",
    `The Notes store does not have ${id.trim()}. If it was just made, Notes has not saved it yet, which can ` +
      "take a few minutes: try again later, and do not make it again. Otherwise it has been erased.",
  );
}

function noteNaming(library: Library, wanted: string): Naming<Note> {
  const wantedKey = nameKey(wanted);
  // Notes cuts a long title short, and only the body has all of it.
  const mayContinue = ({ name }: Note): boolean =>
    name.endsWith("…") && wantedKey.startsWith(nameKey(name.slice(0, -1)));
  return {
    noun: "note",
    names: (note) => mayContinue(note) ? [note.name, titleOf(library.contentOf(note).document)] : [note.name],
    candidate(note): Candidate {
      const folder = library.folderOf(note);
      return {
        id: note.id,
        name: note.name,
        folder: library.folders.pathOf(folder),
        account: folder.account.name,
        modificationDate: note.modifiedAt === undefined
          ? undefined
          : formatInstant(note.modifiedAt, Temporal.Now.timeZoneId()),
      };
    },
    advice: "Look for it with notes_search.",
  };
}

export function folderWithId({ folders }: Library, wanted: string): Folder | undefined {
  return folders.all.find(({ id, identifier }) => isSameId(id, wanted) || isSameId(identifier, wanted));
}

/** A folder by id, path, `Account/Path` or bare name. A path wins over a nested folder's name. */
export function findFolder(library: Library, wanted: string): Folder {
  const { folders } = library;
  const byId = folderWithId(library, wanted);
  if (byId) return byId;
  explainFreshId(library, wanted);
  const naming = folderNaming(library);
  const asPath = wanted.split("/").map((name) => name.trim()).filter(Boolean).join("/");
  for (const name of [wanted, asPath]) {
    const matches = allNamed(folders.all, name, naming.names);
    const atPath = allNamed(matches, name, (folder) => naming.names(folder).slice(1));
    const [first, second] = atPath.length > 0 ? atPath : matches;
    if (second) throw ambiguous(matches, wanted, naming);
    if (first) return first;
  }
  if (library.withMail) throw inMailAccount(findFolder(library.withMail, wanted));
  throw notFound(folders.all, wanted, naming);
}

function inMailAccount({ name }: Note | Folder): ToolError {
  return new ToolError(
    "unsupported",
    `"${name}" is in a mail account, such as Gmail, which these tools only read. Make the change in Notes.`,
  );
}

export function folderNaming({ folders }: Library): Naming<Folder> {
  return {
    noun: "folder",
    names: (folder) => folders.namesOf(folder),
    candidate: (folder) => ({
      id: folder.id,
      name: folder.name,
      path: folders.pathOf(folder),
      account: folder.account.name,
    }),
    advice: "notes_list_folders lists them all.",
  };
}

function isSameId(id: string | undefined, given: string): boolean {
  return id?.toLowerCase() === given.trim().toLowerCase();
}
