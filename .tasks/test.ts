// Runs the given tests, or all but those of shipping. Deno loads and warms up the server's code anew for each test
// file, which takes about a second, so for a whole run the files are put into a few groups.
import { existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratchFolder } from "../lib/system/scratch.ts";
import { ROOT } from "./programs.ts";

// Tests spend much of their time waiting for other processes.
const JOBS = 2 * navigator.hardwareConcurrency;
const GROUPS = 4 * JOBS;

function writeGroups(folder: string): string[] {
  const files = globSync("tests/**/*_test.ts", { cwd: ROOT }).filter((file) =>
    !file.startsWith("tests/shipping/")
  );
  return [...Map.groupBy(files.sort(), (_, index) => index % GROUPS)].map(([group, members]) => {
    const path = join(folder, `${group}_test.ts`);
    const imports = members.map((file) => `import ${JSON.stringify(pathToFileURL(join(ROOT, file)))};\n`);
    Deno.writeTextFileSync(path, imports.join(""));
    return path;
  });
}

async function test(given: string[]): Promise<number> {
  using folder = scratchFolder();
  const groups = given.some((word) => /^(\.\/)?tests\b/.test(word) || existsSync(word))
    ? []
    : writeGroups(folder.path);
  const options = ["-A", "--no-check", "--parallel", "--config=deno.json", "--ignore=tests/shipping"];
  const env = { DENO_JOBS: Deno.env.get("DENO_JOBS") ?? String(JOBS) };
  const run = new Deno.Command(Deno.execPath(), { args: ["test", ...options, ...groups, ...given], env });
  return (await run.spawn().status).code;
}

Deno.exit(await test(Deno.args));
