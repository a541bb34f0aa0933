import { createHash } from "node:crypto";
import { join } from "node:path";
import { ToolError } from "../../common/errors.ts";
import { fullDiskAccessAdvice } from "../../system/permissions.ts";

/** A picture is kept beside the Stores folder, as Files/Account-…/Attachments/<its SHA-512><extension>. */
export async function findPictureFile(storesFolder: string, hash: string | undefined): Promise<string> {
  const wanted = hash?.toLowerCase();
  let isDamaged = false;
  try {
    for (
      const account of await pathsIn(join(storesFolder, "..", "Files"), (name) => name.startsWith("Account-"))
    ) {
      const isWanted = (name: string): boolean => name.toLowerCase().split(".")[0] === wanted;
      for (const path of await pathsIn(join(account, "Attachments"), isWanted)) {
        if (await hashOf(path) === wanted) return path;
        isDamaged = true;
      }
    }
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    throw new ToolError("permission_denied", `The picture's file may not be read. ${fullDiskAccessAdvice()}`);
  }
  const cause = isDamaged ? "is damaged or incomplete" : "is not on this Mac";
  throw new ToolError(
    "unavailable",
    `The picture's file ${cause}. Open the reminder in Reminders, so that iCloud can download it, and try again.`,
  );
}

async function pathsIn(folder: string, isWanted: (name: string) => boolean): Promise<string[]> {
  try {
    const entries = await Array.fromAsync(Deno.readDir(folder));
    return entries.filter(({ name }) => isWanted(name)).map(({ name }) => join(folder, name));
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return [];
    throw error;
  }
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash("sha512");
  for await (const chunk of (await Deno.open(path)).readable) hash.update(chunk);
  return hash.digest("hex");
}
