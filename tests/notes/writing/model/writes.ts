// The writes of the two-server model. Each picks its target from the world, and gives:
//   call     the tool and its arguments
//   shows    whether a state of the app bears out the reply
//   touches  the notes that it may change (by default none)
//   promise  what success promises of the words in `world.owed`
//   doubt    what `outcome_unknown` takes back of earlier promises
//   isStepwise  whether any error may come after a part of the work
export const TRASH = "Recently Deleted";

export const noteIn = (state, id) => state.notes.find((note) => note.id === id);
const foldersIn = (state) => state.folders.filter(({ deleted }) => !deleted);
/** A bare name also means a nested folder. */
const isAt = (path, given) => `/${path}`.endsWith(`/${given}`);
const isUnder = (path, given) => `/${path}/`.includes(`/${given}/`);

/** A write to one note, given by its id or by a title that it has or once had. */
function toNote(world, tool, args, isDone, promise) {
  const { id } = world.someNote();
  const identifier = world.random.below(3) ? id : world.random.pick([...world.titles.get(id)]);
  const isMeant = (note) => note.id === identifier || note.name === identifier;
  return {
    call: [tool, { identifier, ...args }],
    shows: (reply, state) => noteIn(state, reply.id) && isDone(noteIn(state, reply.id), reply, state),
    touches: isMeant,
    promise,
  };
}

function adding(world, argsOf, isDone) {
  const word = world.word();
  const promise = ({ id }) => world.owed.set(word, id);
  return toNote(
    world,
    "notes_update",
    argsOf(word),
    (note) => isDone(note.text.trim().split("\n"), word),
    promise,
  );
}

export const WRITES = {
  create(world) {
    const [name, body, folder] = [world.word(), world.word(), world.somePath()];
    return {
      call: ["notes_create", { name, body, folder }],
      shows: (reply, state) =>
        noteIn(state, reply.id)?.name === name && isAt(noteIn(state, reply.id).folder, folder),
      promise: ({ id }) => world.owed.set(body, id),
    };
  },
  append: (world) =>
    adding(world, (body) => ({ mode: "append", body }), (lines, word) => lines.at(-1) === word),
  prepend: (world) =>
    adding(world, (body) => ({ mode: "prepend", body }), (lines, word) => lines[1] === word),
  rename(world) {
    const name = world.word();
    return toNote(world, "notes_update", { name }, (note) => note.name === name);
  },
  replace(world) {
    const body = world.word();
    const isDone = (note, { previousVersion }, state) =>
      note.text.trim() === `${note.name}\n${body}` && noteIn(state, previousVersion)?.trashed;
    const owedBy = (id) => [...world.owed.keys()].filter((word) => world.owed.get(word) === id);
    const write = toNote(world, "notes_update", { body, force: true }, isDone, ({ id, previousVersion }) => {
      for (const word of owedBy(id)) world.owed.set(word, previousVersion);
      world.owed.set(body, id);
    });
    const meant = () => world.mac.notes().filter(write.touches).flatMap(({ id }) => owedBy(id));
    return { ...write, doubt: () => meant().forEach((word) => world.owed.set(word, undefined)) };
  },
  move(world) {
    const folder = world.somePath();
    return toNote(world, "notes_move", { folder }, (note) => isAt(note.folder, folder));
  },
  trash: (world) => toNote(world, "notes_delete", {}, (note) => note.trashed),
  restore(world) {
    const folder = world.somePath();
    return toNote(
      world,
      "notes_restore_note",
      { destination_folder: folder },
      (note) => isAt(note.folder, folder),
    );
  },
  moveWhere(world) {
    const [folder, to] = [world.somePath(), world.somePath()];
    return {
      call: ["notes_move_where", { folder, destination_folder: to, confirm: true }],
      shows: ({ done = 0 }, state) => state.notes.filter((note) => isAt(note.folder, to)).length >= done,
      touches: (note) => isAt(note.folder, folder),
    };
  },
  createFolder(world) {
    const name = world.anyPath();
    return {
      call: ["notes_create_folder", { name }],
      shows: (reply, state) => foldersIn(state).some(({ id, path }) => id === reply.id && path === name),
    };
  },
  renameFolder(world) {
    const [identifier, new_name] = [world.somePath(), world.anyPath().split("/").at(-1)];
    return {
      call: ["notes_rename_folder", { identifier, new_name }],
      shows: (reply, state) => foldersIn(state).some(({ id, name }) => id === reply.id && name === new_name),
    };
  },
  deleteFolder(world) {
    const identifier = world.somePath();
    return {
      call: ["notes_delete_folder", { identifier, confirm: true }],
      shows: ({ folder }, state) => !folder.deleted || !foldersIn(state).some(({ id }) => id === folder.id),
      isStepwise: true,
      touches: (note) => isUnder(note.folder, identifier),
    };
  },
};
