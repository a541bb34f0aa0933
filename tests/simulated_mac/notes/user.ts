import { attachmentsIn, paragraphsOf } from "./content.ts";

/**
 * What the user does, in Notes.app or on another device. Notes are given by id or title, folders by id or path,
 * and lines as in a library spec. Those that make something return its id.
 */
export function userOf(app, afterEdit) {
  const { library } = app;
  const note = (ref) => library.note(ref);
  function editInPlace(ref, change, { modified } = {}) {
    const record = note(ref);
    const paragraphs = structuredClone(record.paragraphs);
    change(paragraphs);
    app.setParagraphs(record, paragraphs);
    if (modified) record.modified = new Date(modified).getTime();
  }
  const actions = {
    create: (spec) => library.addNote(spec, app.options.now()).id,
    /** A synced edit can carry an older date: `modified`. */
    edit(ref, lines, { modified } = {}) {
      const record = note(ref);
      app.setLines(record, lines);
      if (modified) record.modified = new Date(modified).getTime();
    },
    append: (ref, lines) =>
      app.setParagraphs(note(ref), [...note(ref).paragraphs, ...paragraphsOf(lines, library.newUuid)]),
    /** In the note's first table, counted from 0. Like the next, this leaves `plaintext` as it was. */
    editCell: (ref, row, column, text, when) =>
      editInPlace(ref, (paragraphs) => {
        attachmentsIn(paragraphs).find(({ table }) => table).table[row][column] = paragraphsOf(text);
      }, when),
    /** The target of the note's first link. */
    editLink: (ref, link, when) =>
      editInPlace(ref, (paragraphs) => {
        paragraphs.flatMap(({ spans }) => spans).find((span) => span.link).link = link;
      }, when),
    move: (ref, folder) => app.move(note(ref), library.folder(folder, library.accountOf(note(ref)).id)),
    trash: (ref) => app.deleteNote(note(ref)),
    erase: (ref) => app.erase(note(ref)),
    lock: (ref) => app.lock(note(ref)).id,
    pin: (ref, pinned = true) => void Object.assign(note(ref), { pinned }),
    share: (ref) => void Object.assign(note(ref), { shared: true }),
    shareFolder: (ref) => void Object.assign(library.folder(ref), { shared: true }),
    open: (ref) => void Object.assign(note(ref), { opened: app.options.now() }),
    /** As when recognised text or a transcript arrives: the note's own row does not move. */
    updateAttachment: (ref, fields) => void Object.assign(library.attachment(ref), fields),
    createFolder: (spec) => library.addFolderAt(typeof spec === "string" ? { path: spec } : spec).id,
    renameFolder: (ref, name) => app.renameFolder(library.folder(ref), name),
    /** Without a parent, to the top of its account. */
    moveFolder: (ref, parent) => void (library.folder(ref).parent = parent && library.folder(parent).pk),
    deleteFolder: (ref) => app.deleteFolder(library.folder(ref)),
  };
  return Object.fromEntries(
    Object.entries(actions).map(([name, action]) => [name, (...args) => {
      const result = action(...args);
      afterEdit();
      return result;
    }]),
  );
}
