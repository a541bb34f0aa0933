// The refills that are under way, for whichever server has to clear up after one. They hold no text. A rewrite that
// makes a copy counts as one that is never cut.
import { join } from "node:path";
import * as z from "zod";
import { messageOf, ToolError } from "../../common/errors.ts";
import { replaceFile } from "../../system/atomic_file.ts";

const FILE_NAME = "refills.json";

const refill = z.object({
  id: z.string(),
  since: z.number(),
  folderId: z.string(),
  trashId: z.string(),
  /** The key of the salt in all of its hashes. */
  salt: z.int().optional(),
  /** A copy whose id is not known yet is a new note of the same title, with this text. */
  copy: z.object({ id: z.string().optional(), hash: z.string().optional(), knownIds: z.array(z.string()) }),
  /** From just before the cut: a hash of each old line, each new line and each tag. */
  cut: z.object({
    before: z.array(z.string()),
    after: z.array(z.string()),
    tags: z.array(z.string()),
    /** The note was seen whole, but the script of a killed server may still reach it. */
    isLate: z.boolean().optional(),
  }).optional(),
});
const refillsFile = z.object({ version: z.literal(1), refills: z.array(refill) });
export type UnfinishedRefill = z.infer<typeof refill>;

/** They are saved in both: every server sees the shared folder, and the data folder outlasts a restart of the Mac. */
export interface RefillFolders {
  dataDir: string;
  sharedDir?: string;
}

export async function readRefills({ dataDir, sharedDir }: RefillFolders): Promise<UnfinishedRefill[]> {
  const all = await Promise.all([dataDir, sharedDir ?? []].flat().map(readIn));
  return [...new Map(all.flat().map((one) => [one.id, one])).values()];
}

/** Only ever under the write lock, as is `forgetRefill`. */
export async function saveRefill(folders: RefillFolders, one: UnfinishedRefill): Promise<void> {
  await replaceIn(folders, one.id, [one]).catch((error) => {
    throw new ToolError(
      "unavailable",
      `${FILE_NAME} could not be saved (${
        messageOf(error)
      }), so the note was left as it is. Free some disk space.`,
    );
  });
}

export function forgetRefill(folders: RefillFolders, id: string): Promise<void> {
  return replaceIn(folders, id, []).catch(() => {});
}

async function replaceIn(
  { dataDir, sharedDir }: RefillFolders,
  id: string,
  fresh: UnfinishedRefill[],
): Promise<void> {
  for (const dir of [dataDir, sharedDir ?? []].flat()) {
    const path = join(dir, FILE_NAME);
    const refills = [...(await readIn(dir)).filter((one) => one.id !== id), ...fresh];
    if (refills.length === 0) await Deno.remove(path).catch(() => {});
    else await replaceFile(path, new TextEncoder().encode(JSON.stringify({ version: 1, refills })), 0o600);
  }
}

function readIn(dir: string): Promise<UnfinishedRefill[]> {
  return Deno.readTextFile(join(dir, FILE_NAME))
    .then((text) => refillsFile.parse(JSON.parse(text)).refills).catch(() => []);
}
