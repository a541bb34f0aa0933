import { readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import characterMaps from "../lib/system/pdf/cmaps.json" with { type: "json" };
import { deno, ROOT } from "./programs.ts";

const moduleGraph = z.object({
  modules: z.array(z.object({ npmPackage: z.string().optional() })),
  npmPackages: z.record(z.string(), z.object({ dependencies: z.array(z.string()), localPath: z.string() })),
});

/** Our licence, and that of each npm package which the server depends on: they ask to go with every copy. */
export async function licences(): Promise<string> {
  const { modules, npmPackages } = moduleGraph.parse(JSON.parse(await deno("info", "--json", "main.ts")));
  const used = new Set(modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  const texts = [
    await Deno.readTextFile(join(ROOT, "LICENSE")),
    `Character maps\n\n${characterMaps.licence}`,
  ];
  // A set's loop also visits what is added during it.
  for (const id of used) {
    const found = npmPackages[id];
    if (!found) throw new Error(`deno info does not describe ${id}.`);
    found.dependencies.forEach((dependency) => used.add(dependency));
    // Some lie deeper: those of the code that a package has built in, as unpdf has PDF.js.
    for (const file of readdirSync(found.localPath, { recursive: true, withFileTypes: true })) {
      if (file.isFile() && /^licen[cs]e/i.test(file.name)) {
        texts.push(`${id}\n\n${await Deno.readTextFile(join(file.parentPath, file.name))}`);
      }
    }
  }
  return texts.join(`\n${"-".repeat(80)}\n`);
}
