import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { ToolError } from "../../common/errors.ts";
import { isScratchName } from "../../system/scratch.ts";
import type { WriteContext } from "../context.ts";

const MAX_MB = 100;
/** Where the two apps keep their data, whichever stores this server reads. */
const APP_FOLDERS = [
  "Library/Group Containers/group.com.apple.notes",
  "Library/Group Containers/group.com.apple.reminders",
  "Library/Containers/com.apple.Notes",
  "Library/Reminders",
];

export interface AttachedFile {
  name: string;
  bytes: Uint8Array;
}

/** Reads them all before anything is written, so that what is attached is what was checked. */
export async function readAttachable(context: WriteContext, paths: string[]): Promise<AttachedFile[]> {
  const files: AttachedFile[] = [];
  let room = MAX_MB * 2 ** 20;
  for (const path of new Set(paths.map(absolute))) {
    const real = await allowedPath(context, path);
    const unreadable = (): never => {
      throw new ToolError("permission_denied", `${path} cannot be read. Check its permissions.`);
    };
    const { isFile, size } = await Deno.stat(real).catch(unreadable);
    if (!isFile) throw new ToolError("invalid_argument", `${path} is not a file. Give each file's own path.`);
    if ((room -= size) < 0) {
      throw new ToolError(
        "invalid_argument",
        `${path} is too large: the limit is ${MAX_MB} MB for the files of one call. Ask the user to add it in Notes.`,
      );
    }
    files.push({ name: basename(path), bytes: await Deno.readFile(real).catch(unreadable) });
  }
  return files;
}

function absolute(given: string): string {
  const path = given.replace(/^~(?=\/)/, homedir);
  if (isAbsolute(path) && !path.includes("\0")) return resolve(path);
  throw new ToolError(
    "invalid_argument",
    `"${given}" is not a full path. Give one that starts with / or ~/.`,
  );
}

/** Where the path leads once links are followed. A missing file is told only inside the allowed folders. */
async function allowedPath({ attachable, library }: WriteContext, path: string): Promise<string> {
  const { from, never } = attachable;
  const existing = await Promise.all(
    lineageOf(path).map((part) => Deno.realPath(part).catch(() => undefined)),
  );
  const lineage = lineageOf(existing.find(Boolean) ?? "/");
  const inside = await identitiesOf(lineage);
  const liesIn = async (folders: string[]): Promise<boolean> =>
    !inside.isDisjointFrom(await identitiesOf(folders));
  if (!await liesIn(from)) {
    const allowed = from.length > 0
      ? `Files can be attached only from ${from.join(", ")}`
      : "Attaching is not allowed from any folder";
    throw new ToolError(
      "permission_denied",
      `${allowed}, so ${path} was refused. The user can allow a folder with --attach-from.`,
    );
  }
  const closed = [
    ...never,
    ...library.database ? [library.database.dir] : [],
    ...APP_FOLDERS.map((folder) => join(homedir(), folder)),
  ];
  if (await liesIn(closed) || lineage.some((part) => isScratchName(basename(part)))) {
    throw new ToolError(
      "permission_denied",
      `${path} lies in the data of Notes, Reminders or this server, which is never attached. Give another file.`,
    );
  }
  if (existing[0]) return existing[0];
  throw new ToolError("not_found", `There is no file ${path}. Check the path.`);
}

/** The path, and each folder above it. */
function lineageOf(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...lineageOf(dirname(path))];
}

/** On a Mac one folder has many spellings: in another letter case, or below /System/Volumes/Data. */
async function identitiesOf(paths: string[]): Promise<Set<string>> {
  const identities = paths.map((path) => Deno.stat(path).then(({ dev, ino }) => [`${dev} ${ino}`], () => []));
  return new Set((await Promise.all(identities)).flat());
}
