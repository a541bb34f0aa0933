import { existsSync } from "node:fs";
import type { Check } from "../../common/check.ts";
import { CLIENT_NAMES } from "../options.ts";
import { client, ownEntries } from "./clients.ts";
import { isInstalled } from "./files.ts";

/** For `doctor`: whether the program of each client's entry is still there. */
export async function checkEntries(): Promise<Check[]> {
  const checks = await Promise.all(CLIENT_NAMES.map(async (name) => {
    const { title, file, expands } = client(name);
    return ownEntries(await file.entries().catch(() => ({}))).map(({ command, script }): Check => {
      const gone = [isInstalled(command) ? [] : command, script && !existsSync(script) ? script : []].flat()
        .find((path) => !expands?.test(path));
      const fix = `Its entry in ${file.path} starts ${gone}, which is gone. Run "connect ${name}".`;
      return gone ? { name: title, ok: false, fix } : { name: title, ok: true, detail: "connected" };
    });
  }));
  return checks.flat();
}
