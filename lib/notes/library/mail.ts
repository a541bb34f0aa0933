import { isMailId, type Note } from "../model.ts";
import type { Catalog, NoteReader, NoteSource } from "../source.ts";

/** The store, and beside it the notes of mail accounts. */
export function besideStore(store: NoteSource, mail: NoteSource): NoteSource {
  const sourceOf = (note: Note): NoteSource => note.partial ? mail : store;
  const readerOver = (stored: NoteReader): NoteReader => ({
    contentOf: (note) => (note.partial ? mail : stored).contentOf(note),
    wordsOf: (note, maxBytes) => (note.partial ? mail : stored).wordsOf(note, maxBytes),
  });
  return {
    ...readerOver(store),
    catalog: withMail(store.catalog, mail.catalog),
    database: store.database,
    keyOf: (id) => store.keyOf(id) ?? mail.keyOf(id),
    hasSaved: (id) => store.hasSaved(id) || mail.hasSaved(id),
    readerFor: (notes) => readerOver(store.readerFor(notes.filter((note) => !note.partial))),
    snippetOf: (note) => sourceOf(note).snippetOf(note),
    flagsOf: (note) => sourceOf(note).flagsOf(note),
    hideLinksTo: (notes) => store.hideLinksTo(notes),
    attachment: (id) => store.attachment(id),
    attachmentVersion: (id) => store.attachmentVersion(id),
    filesOf: (account) => store.filesOf(account),
    prepare: () => store.prepare(),
  };
}

/** A note that was just made in a mail account is among the pending writes too, and gives way. */
export function withMail(stored: Catalog, mail: Catalog): Catalog {
  return {
    accounts: [...stored.accounts, ...mail.accounts],
    folders: [...stored.folders, ...mail.folders],
    notes: [...stored.notes.filter(({ id, identifier }) => identifier || !isMailId(id)), ...mail.notes],
  };
}

export function withoutMail({ accounts, folders, notes }: Catalog): Catalog {
  return {
    accounts: accounts.filter(({ key }) => key >= 0),
    folders: folders.filter(({ account }) => account.key >= 0),
    notes: notes.filter((note) => !note.partial),
  };
}
