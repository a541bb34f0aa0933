// Notes as JavaScript for Automation shows it. A specifier is looked up anew at each use.
import { ABOUT, appleEventError, specifier, unlisted } from "../osascript/specifier.ts";
import { plainText, titleOf } from "./content.ts";
import { exportHtml } from "./html_export.ts";

const wholeSeconds = (ms) => new Date(Math.floor(ms / 1000) * 1000);

function fail(errorNumber) {
  throw appleEventError(errorNumber);
}

function text(value) {
  return typeof value === "string" ? value : fail(-1700);
}

/** What `Application("Notes")` can bind to in place of the app. */
export function notesWidget() {
  return new Proxy(() => {}, {
    get: (_, key) => key === ABOUT ? undefined : notesWidget(),
    apply: () => fail(-1700),
  });
}

export function notesApplication(app) {
  const { library } = app;
  const liveFolders = () => library.accounts.flatMap((account) => app.foldersOf(account));

  const PROPERTIES = {
    account: {
      id: ({ id }) => id,
      name: ({ name }) => name,
      defaultFolder: (record) => folder(library.builtIn(record, "default")),
    },
    folder: { id: ({ id }) => id, name: ({ name }) => name, shared: (record) => app.isShared(record) },
    note: {
      id: ({ id }) => id,
      name: ({ name, paragraphs }) => name ?? titleOf(paragraphs),
      body: ({ locked, paragraphs }) => locked && !app.options.locksOpen ? "" : exportHtml(paragraphs),
      plaintext: ({ locked, paragraphs }) => locked && !app.options.locksOpen ? "" : plainText(paragraphs),
      creationDate: ({ created }) => wholeSeconds(created),
      modificationDate: ({ modified }) => wholeSeconds(modified),
      passwordProtected: ({ locked }) => Boolean(locked),
      shared: (record) => app.isShared(record),
      container(record) {
        const { unreadableTrash, containerError } = app.options;
        const holder = library.folderOf(record);
        if (containerError && holder.role !== "trash") fail(containerError);
        return unreadableTrash && app.trashedSinceLaunch.has(record) ? folder({}, () => []) : folder(holder);
      },
    },
  };

  function getters(kind, read) {
    return Object.fromEntries(
      Object.entries(PROPERTIES[kind]).map(([name, get]) => [
        name,
        (...args) => args.length === 0 ? read(get) : unlisted(`${kind}.${name} with arguments`),
      ]),
    );
  }

  /** `ref.id` is read at each use: a draft has none until it has been pushed. */
  function object(kind, ref, among, members = () => ({}), setters = () => ({})) {
    const resolve = () => among().find(({ id }) => id === ref.id) ?? fail(-1728);
    const about = {
      kind,
      ref,
      resolve,
      get id() {
        return ref.id;
      },
    };
    return specifier(about, { ...getters(kind, (get) => get(resolve())), ...members(resolve) }, {
      setters: setters(resolve),
    });
  }

  function elements(kind, owner, list, make, { byId, create } = {}) {
    const push = (draft) => {
      const { kind: draftKind, ref } = draft?.[ABOUT] ?? {};
      if (draftKind !== kind || !ref.properties || ref.id) unlisted(`Pushing anything but a new ${kind}`);
      ref.id = create(ref.properties).id;
      return list().length;
    };
    const members = {
      ...getters(kind, (get) => list().map(get)),
      ...(kind === "note" && {
        container: () => list().map(() => null),
        body: () => unlisted("Reading body by column, with every picture in it,"),
      }),
      ...(byId && { byId: (id) => make({ id: text(id) }, list) }),
      ...(create && { push }),
    };
    return specifier(
      {
        kind: `${kind}s`,
        isColumn: true,
        get id() {
          return owner.id;
        },
      },
      members,
      { call: () => list().map((record) => make(record)) },
    );
  }

  function account(ref) {
    return object("account", ref, () => library.accounts, (resolve) => ({
      folders: elements("folder", ref, () => app.foldersOf(resolve()), folder, {
        byId: true,
        create: ({ name }) => app.createFolder(resolve(), undefined, text(name)),
      }),
    }));
  }

  function folder(ref, among = liveFolders) {
    const members = (resolve) => ({
      folders: elements("folder", ref, () => app.childrenOf(resolve()), folder, {
        create: ({ name }) => app.createFolder(library.accountOf(resolve()), resolve(), text(name)),
      }),
      notes: elements("note", ref, () => app.shownIn(resolve()), note, {
        create: ({ name, body }) =>
          app.createNote(resolve(), [
            ...(name === undefined ? [] : [text(name)]),
            ...app.linesOf(text(body)),
          ]),
      }),
    });
    return object("folder", ref, among, members, (resolve) => ({
      name: (name) => app.renameFolder(resolve(), text(name)),
    }));
  }

  function note(ref, among = () => app.liveNotes()) {
    return object("note", ref, among, undefined, (resolve) => ({
      body: (html) => app.setLines(resolve(), app.linesOf(text(html))),
      // It leaves the body alone, and lasts until the next edit.
      name: (name) => resolve().name = text(name),
    }));
  }

  const draft = (make, keys) => (properties) => {
    const other = Object.keys(properties).find((key) => !keys.includes(key));
    return other ? unlisted(`Making something with a ${other}`) : make({ properties });
  };
  const resolved = (value, kind, form) =>
    value?.[ABOUT]?.kind === kind ? value[ABOUT].resolve() : unlisted(form);

  return specifier({ kind: "application" }, {
    accounts: elements("account", {}, () => library.accounts, account),
    notes: elements("note", {}, () => app.liveNotes(), note, { byId: true }),
    running: () => app.isRunning,
    selection: () => app.selection.filter(({ marked }) => !marked).map((record) => note(record)),
    defaultAccount: () => account(library.account(app.options.defaultAccount)),
    Note: draft(note, ["name", "body"]),
    Folder: draft(folder, ["name"]),
    move(what, { to } = {}) {
      // It reports success.
      if (what?.[ABOUT]?.kind === "folder") return app.deleteFolder(what[ABOUT].resolve());
      const moved = resolved(what, "note", "Moving anything but a note");
      const destination = resolved(to, "folder", "Moving to no folder");
      const outcome = destination.role === "trash" ? app.options.trashMove : "works";
      if (outcome === "fails") fail(-10000);
      if (outcome !== "ignored") app.move(moved, destination);
    },
    delete(what) {
      if (what?.[ABOUT]?.kind === "folder") app.deleteFolder(what[ABOUT].resolve());
      else app.deleteNote(resolved(what, "note", "Deleting anything but one note or folder"));
    },
  });
}
