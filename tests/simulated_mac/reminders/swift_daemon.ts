// Compiles the real daemon with the release's flags, against the stand-in EventKit and Objective-C runtime.
// The result is kept, by the hash of its sources.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { COMPILER_FLAGS } from "../../../lib/reminders/app/build.ts";
import { lockFolder } from "../../../lib/system/atomic_file.ts";
import { canTestWith } from "../../support/programs.ts";

const PLAIN_FLAGS = ["-wmo", "-swift-version", "5"];

const sourcesIn = (url) => {
  const folder = fileURLToPath(new URL(url, import.meta.url));
  return [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name))
    .filter((path) => path.endsWith(".swift")).sort();
};

export const hasSwift = canTestWith("swiftc");

/** On a Mac the stand-ins would clash with the real frameworks, which the daemon is compiled against instead. */
export const canSimulateEventKit = hasSwift && Deno.build.os === "linux";

export const swiftDaemon = () => build("daemon", sourcesIn("../../../swift/"), COMPILER_FLAGS);

/** The daemon's code under probe/main.swift. */
export function swiftProbe() {
  const shared = sourcesIn("../../../swift/").filter((path) => !path.endsWith("main.swift"));
  return build("probe", [...shared, ...sourcesIn("probe/")], PLAIN_FLAGS);
}

async function build(name, sources, flags) {
  const standIns = sourcesIn("swift/");
  const hash = createHash("sha256").update(flags.join());
  for (const path of [fileURLToPath(import.meta.url), ...sources, ...standIns]) {
    hash.update(Deno.readFileSync(path));
  }
  const folder = join(tmpdir(), `reminders-${name}-build-${Deno.uid()}-${hash.digest("hex").slice(0, 16)}`);
  const output = join(folder, name);
  using _lock = await lockFolder(folder);
  if (existsSync(output)) return output;

  async function swiftc(...words) {
    const args = ["-warnings-as-errors", "-I", ".", ...words];
    const { success, stderr } = await new Deno.Command("swiftc", { args, cwd: folder }).output();
    if (!success) throw new Error(new TextDecoder().decode(stderr));
  }
  const module = (name, files) =>
    swiftc(
      ...PLAIN_FLAGS,
      "-parse-as-library",
      "-emit-module",
      "-c",
      "-module-name",
      name,
      ...files,
      "-o",
      `${name}.o`,
    );
  const isCoreLocation = (path) => path.endsWith("core_location.swift");
  await module("CoreLocation", standIns.filter(isCoreLocation));
  await module("EventKit", standIns.filter((path) => !isCoreLocation(path)));
  // Exported, so that dlsym finds the stand-ins for macOS's own functions.
  const linking = ["-Xlinker", "--export-dynamic", "-Xlinker", "--wrap=dlopen"];
  await swiftc(...flags, ...sources, "CoreLocation.o", "EventKit.o", ...linking, "-o", "draft");
  Deno.renameSync(join(folder, "draft"), output);
  return output;
}
