import { join } from "node:path";
import { scratchFolder } from "../lib/system/scratch.ts";
import { deno } from "./programs.ts";

const USING = /^\s*(?:await )?using ([\w$]+) = /gm;
const MODULE_PATH = /(?<=(?:__esm|__commonJS)\(\{\s*(?:async )?)"[^"\n]+"/g;

/**
 * Bundles and minifies. In one step, Deno 2.9 inlines a `using` variable that is read once, and what it holds is
 * then never closed. So each is given a second use while it is minified.
 */
export async function minified(entry: string, options: string[]): Promise<string> {
  using folder = scratchFolder();
  const marked = join(folder.path, "marked.js");
  const plain = await deno("bundle", "--quiet", "--frozen-lockfile", ...options, entry);
  // The modules' names are paths of the machine that builds it.
  await Deno.writeTextFile(marked, plain.replace(MODULE_PATH, "m").replace(USING, "SECOND_USE($1);$&"));
  const code = await deno("bundle", "--quiet", "--no-config", "--minify", ...options, marked);
  return code.replace(/SECOND_USE\([\w$]+\)/g, "0");
}
