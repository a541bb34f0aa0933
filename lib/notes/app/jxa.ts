/** The parts of Notes' scripting dictionary that the script uses. A property is read by calling it. */

export interface NotesApplication {
  accounts(): AppAccount[];
  defaultAccount(): AppAccount;
  notes: Elements<AppNote>;
  Note(properties: { body: string }): AppNote;
  Folder(properties: { name: string }): AppFolder;
  move(note: AppNote, destination: { to: AppFolder }): void;
  delete(object: AppNote | AppFolder): void;
}

export interface Elements<T> {
  byId(id: string): T;
  /** The ids of all of them, and their names in the same order. */
  id(): string[];
  name(): string[];
  push(made: T): void;
}

export interface AppAccount {
  name(): string;
  defaultFolder(): AppFolder;
  /** Flat: nested folders are here too, and deleted ones are not. */
  folders: Elements<AppFolder>;
}

export interface AppFolder {
  id(): string;
  get name(): () => string;
  set name(name: string | (() => string));
  shared(): boolean;
  notes: Elements<AppNote>;
  folders: Elements<AppFolder>;
}

export interface AppNote {
  id(): string;
  name(): string;
  get body(): () => string;
  set body(html: string | (() => string));
  plaintext(): string;
  container(): AppFolder;
  creationDate(): Date;
  modificationDate(): Date;
  passwordProtected(): boolean;
  shared(): boolean;
}
