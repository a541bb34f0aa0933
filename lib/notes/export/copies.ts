import { join } from "node:path";
import { Names, splitExtension } from "./names.ts";

// In characters. Cutting the names inside a package would break it, so they get more room than others.
const LONGEST_PATH = 300;
const SHORTEST_NAME = 24;

/** One step of copying an attachment. With no `source`, it makes a folder. */
export interface Copy {
  path: string;
  source?: string;
}

/** Symbolic links are never followed: one could lead to any file, such as a hidden note's. */
export function canCopy(source: string): boolean {
  try {
    const { isFile, isDirectory } = Deno.lstatSync(source);
    if (isFile) Deno.openSync(source).close();
    if (isDirectory) Array.from(Deno.readDirSync(source));
    return isFile || isDirectory;
  } catch {
    return false;
  }
}

/** The steps for a file, or for a package such as an .rtfd with all that is in it. */
export function copiesOf(source: string, path: string, leftOut: (name: string) => void): Copy[] {
  if (!Deno.lstatSync(source).isDirectory) return [{ source, path }];
  const names = new Names();
  const room = LONGEST_PATH - path.length - 1;
  const inside = Array.from(Deno.readDirSync(source), ({ name }) => name).sort().flatMap((name) => {
    const inner = join(source, name);
    if (room >= SHORTEST_NAME && canCopy(inner)) {
      return copiesOf(inner, `${path}/${names.claim(...splitExtension(name), room)}`, leftOut);
    }
    leftOut(name);
    return [];
  });
  return [{ path }, ...inside];
}
