import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { messageOf, ToolError } from "../../common/errors.ts";
import { fullDiskAccessAdvice } from "../../system/permissions.ts";
import { Snapshots } from "../../system/snapshot.ts";
import { idKey, type ListExtras } from "../model.ts";
import { findPictureFile } from "./pictures.ts";
import { readStoreFile, type StoredExtras, type StoreFile } from "./rows.ts";
import type { SmartList } from "./smart_lists.ts";

const LABEL = "Reminders database";
const ADVICE = "Open Reminders once, or give its Stores folder with --reminders-dir.";
const USUAL_FOLDERS = [
  "Library/Group Containers/group.com.apple.reminders/Container_v1/Stores",
  // macOS 13.
  "Library/Reminders/Container_v1/Stores",
];

/** The Reminders database at one moment. */
export interface StoreView {
  /** By `idKey`. */
  row(key: string): StoredExtras | undefined;
  list(key: string): ListExtras | undefined;
  smartLists: SmartList[];
  /** The path of a picture of the reminder with this `idKey`, once its content has been checked. */
  pictureFile(key: string, pictureId: string): Promise<string>;
  isEmpty: boolean;
  /** Why something may be absent. */
  problem?: ToolError;
  /** The files have changed since, but were too busy to copy. */
  stale: boolean;
}

/** Every Data-*.sqlite file is read, since neither name nor size tells which is live. */
export class Stores {
  readonly #folders: string[];
  readonly #files = new Map<string, Snapshots<StoreFile>>();

  constructor(folder: string | undefined) {
    this.#folders = folder ? [folder] : USUAL_FOLDERS.map((path) => join(homedir(), path));
  }

  /** Never fails: all that EventKit knows works without the database. */
  async view(): Promise<StoreView> {
    const files: StoreFile[] = [];
    const problems: ToolError[] = [];
    let stale = false;
    const paths = await this.#paths().catch((error) => void problems.push(asProblem(error)));
    for (const path of paths ?? []) {
      try {
        using lease = await this.#snapshotsOf(path).open();
        files.push(lease.value);
        stale ||= lease.stale;
      } catch (error) {
        problems.push(asProblem(error));
      }
    }
    files.sort((a, b) => b.modifiedAt - a.modifiedAt);
    const filled = files.filter(({ rows }) => rows.size > 0);
    const missing = new Set((filled.length > 0 ? filled : files).flatMap((file) => file.missing));
    if (missing.size > 0) problems.push(asProblem(`it lacks ${[...missing].join(", ")}`));
    return {
      row: (key) => newestRow(filled, key),
      list: (key) => files.find(({ lists }) => lists.has(key))?.lists.get(key),
      // The newest file that holds one counts.
      smartLists: files.flatMap((file) => file.smartLists)
        .filter((list, index, all) => all.findIndex(({ id }) => id === list.id) === index),
      async pictureFile(key, pictureId) {
        const id = idKey(pictureId);
        const pictures = newestRow(filled, key)?.extras.pictures;
        if (!pictures && problems[0]) throw problems[0];
        if (!paths?.[0] || !pictures?.some((picture) => picture.id === id)) {
          const advice = "reminders_get lists its pictures.";
          throw new ToolError(
            "not_found",
            `The reminder has no picture with the id "${pictureId}". ${advice}`,
          );
        }
        const hash = files.map((file) => file.pictureHashes.get(id)).find(Boolean);
        return await findPictureFile(dirname(paths[0]), hash);
      },
      isEmpty: filled.length === 0,
      problem: problems[0],
      stale,
    };
  }

  async pictureFile(key: string, pictureId: string): Promise<string> {
    return (await this.view()).pictureFile(key, pictureId);
  }

  close(): void {
    this.#files.forEach((snapshots) => snapshots.close());
  }

  #snapshotsOf(path: string): Snapshots<StoreFile> {
    return this.#files.getOrInsertComputed(
      path,
      () => new Snapshots({ path, label: LABEL, adviceIfMissing: ADVICE, read: readStoreFile }),
    );
  }

  async #paths(): Promise<string[]> {
    for (const folder of this.#folders) {
      try {
        const names = (await Array.fromAsync(Deno.readDir(folder))).map(({ name }) => name);
        const paths = names.filter((name) => /^Data-.*\.sqlite$/.test(name)).map((name) =>
          join(folder, name)
        );
        if (paths.length > 0) return paths.sort();
      } catch (error) {
        if (error instanceof Deno.errors.PermissionDenied) {
          throw new ToolError("permission_denied", `The ${LABEL} may not be read. ${fullDiskAccessAdvice()}`);
        }
        if (!(error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory)) {
          throw error;
        }
      }
    }
    throw new ToolError("unavailable", `There is no ${LABEL} in ${this.#folders[0]}. ${ADVICE}`);
  }
}

/** A dormant file can hold an old copy of the same reminder. */
function newestRow(files: StoreFile[], key: string): StoredExtras | undefined {
  let newest: StoredExtras | undefined;
  for (const { rows } of files) {
    const row = rows.get(key);
    if (row && (!newest || row.modifiedAt > newest.modifiedAt)) newest = row;
  }
  return newest;
}

function asProblem(cause: unknown): ToolError {
  return cause instanceof ToolError ? cause : new ToolError(
    "unavailable",
    `The ${LABEL} is not as expected: ${messageOf(cause)}. Look for a newer version of this server.`,
  );
}
