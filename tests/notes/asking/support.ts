import { join } from "node:path";
import { openNotes } from "../../support/notes.ts";

/** Until this is disposed of, this process may not open the store, even as root. */
export function forbidStore(mac) {
  const { openSync } = Deno;
  Deno.openSync = (path, options) => {
    if (path === join(mac.notesDir, "NoteStore.sqlite")) throw new Deno.errors.PermissionDenied();
    return openSync(path, options);
  };
  return { [Symbol.dispose]: () => void (Deno.openSync = openSync) };
}

/** `openNotes`, for a server without Full Disk Access. */
export async function openWithoutStore(library, options) {
  const notes = await openNotes(library, options);
  const forbidden = forbidStore(notes.mac);
  return {
    ...notes,
    async [Symbol.asyncDispose]() {
      forbidden[Symbol.dispose]();
      await notes[Symbol.asyncDispose]();
    },
  };
}

/** What `work` returns, and the scripts and Apple events that it took. */
export async function sentBy(mac, work) {
  const before = mac.runs.length;
  const result = await work();
  const runs = mac.runs.slice(before);
  return { result, scripts: runs.length, events: runs.flatMap(({ commands }) => commands) };
}

/** `count` notes, spread over `folders` folders. Each has the word `wordN`, and no other does. */
export function manyNotes(count, folders) {
  return Array.from({ length: count }, (_, index) => ({
    folder: `Area ${index % folders}`,
    lines: [`Note ${index}`, `word${index}x`],
  }));
}
