// The one script that talks to Notes.app. It checks its own preconditions and reads each change back,
// because the store can lag by minutes.

/** @import { Request } from "../protocol.ts" */
/** @import { ScriptRun } from "../../../system/script_run.ts" */
import { app, Refused } from "./access.js";
import { Folders } from "./folders.js";
import { Hidden } from "./hidden.js";
import { Namesakes } from "./namesakes.js";
import { Notes } from "./notes.js";

/** @param {Request} request @param {ScriptRun} run @returns {unknown} */
export function handle(request, run) {
  try {
    return perform(request, run);
  } catch (error) {
    if (error instanceof Refused) return error.refusal;
    throw error;
  }
}

/** @param {Request} request @param {ScriptRun} run @returns {unknown} */
function perform(request, run) {
  const hidden = request.hidden && new Hidden(app, request.hidden);
  const notes = new Notes(run, hidden);
  for (const expected of request.via || []) notes.requireSameFolder(expected);
  switch (request.op) {
    case "ping":
      return app.accounts().length;
    case "accounts":
      return app.accounts().map((account) => ({ name: account.name(), folderIds: account.folders.id() }));
    case "read":
      return notes.read(request.id);
    case "states":
      return request.notes.map((place) => notes.stateIfAny(place));
    case "check":
      return { note: notes.stateOf(notes.editable(request.note), request.note) };
    case "survey":
      return new Namesakes(run, hidden).survey(request.note, request);
    case "namesakes":
      return {
        namesakes: new Namesakes(run, hidden).find(request),
        defaultFolderId: app.defaultAccount().defaultFolder().id(),
      };
    case "create":
      return notes.create(request.body, request.folderId);
    case "rewrite":
      return notes.rewrite(request.note, request.body, request.keepCopy);
    case "supersede":
      return notes.supersede(request.note, request.body);
    case "move":
      return notes.moveAll(request.notes, request.to, request.restoring);
    case "createFolders":
      return new Folders(run, hidden).createFolders(request);
    case "renameFolder":
      return new Folders(run, hidden).renameFolder(request.id, request.name, request.parentId);
    case "deleteFolders":
      return new Folders(run, hidden).deleteFolders(request.folders, request.allowed);
  }
}
