import { join } from "node:path";
import access from "../../../swift/access.swift" with { type: "text" };
import batch from "../../../swift/batch.swift" with { type: "text" };
import entitlements from "../../../swift/daemon.entitlements" with { type: "text" };
import dates from "../../../swift/dates.swift" with { type: "text" };
import disclaim from "../../../swift/disclaim.swift" with { type: "text" };
import plist from "../../../swift/Info.plist" with { type: "text" };
import kitWire from "../../../swift/kit_wire.swift" with { type: "text" };
import library from "../../../swift/library.swift" with { type: "text" };
import main from "../../../swift/main.swift" with { type: "text" };
import objc from "../../../swift/objc.swift" with { type: "text" };
import reading from "../../../swift/reading.swift" with { type: "text" };
import reminderKit from "../../../swift/reminder_kit.swift" with { type: "text" };
import saveRequest from "../../../swift/save_request.swift" with { type: "text" };
import serve from "../../../swift/serve.swift" with { type: "text" };
import wire from "../../../swift/wire.swift" with { type: "text" };
import writing from "../../../swift/writing.swift" with { type: "text" };
import { ToolError } from "../../common/errors.ts";
import { PRODUCT_NAME } from "../../common/product.ts";
import { replaceFile } from "../../system/atomic_file.ts";
import { runProgram } from "../../system/process.ts";
import { scratchFolder } from "../../system/scratch.ts";

/** The files of `swift/`, imported as text so that a bundle carries them too. */
export const DAEMON_SOURCES: Record<string, string> = {
  "access.swift": access,
  "batch.swift": batch,
  "daemon.entitlements": entitlements,
  "dates.swift": dates,
  "disclaim.swift": disclaim,
  "Info.plist": plist,
  "kit_wire.swift": kitWire,
  "library.swift": library,
  "main.swift": main,
  "objc.swift": objc,
  "reading.swift": reading,
  "reminder_kit.swift": reminderKit,
  "save_request.swift": saveRequest,
  "serve.swift": serve,
  "wire.swift": wire,
  "writing.swift": writing,
};

/** The signature's identifier, which must equal the one in Info.plist. */
export const DAEMON_ID = `${PRODUCT_NAME}.reminders-daemon`;
export const AD_HOC = "-";
export const THIS_ARCH = Deno.build.arch === "aarch64" ? "arm64" : "x86_64";
export const COMPILER_FLAGS = ["-O", "-wmo", "-swift-version", "5", "-module-name", "RemindersDaemon"];
const SHOWN_OUTPUT_CHARS = 2_000;

export interface BuildOptions {
  /** A signing identity, such as a Developer ID. Ad hoc by default. */
  identity?: string;
  /** Where `swiftc` and `codesign` are. By default they are looked up on the PATH. */
  toolsDir?: string;
}

/** Compiles and signs the daemon. `output` is replaced in one step, and only by a finished build. */
export async function buildDaemon(output: string, options: BuildOptions = {}): Promise<void> {
  const { identity = AD_HOC, toolsDir = "" } = options;
  using folder = scratchFolder();
  const path = (name: string): string => join(folder.path, name);
  for (const [name, text] of Object.entries(DAEMON_SOURCES)) await Deno.writeTextFile(path(name), text);
  const built = path("reminders-daemon");
  await runTool(join(toolsDir, "swiftc"), [
    ...COMPILER_FLAGS,
    ...["-target", `${THIS_ARCH}-apple-macos13.0`],
    ...["-sectcreate", "__TEXT", "__info_plist", path("Info.plist")].flatMap((word) => ["-Xlinker", word]),
    ...Object.keys(DAEMON_SOURCES).filter((name) => name.endsWith(".swift")).map(path),
    ...["-o", built],
  ]);
  await runTool(join(toolsDir, "codesign"), [
    ...signingOptions(identity, DAEMON_ID, path("daemon.entitlements")),
    built,
  ]);
  await replaceFile(output, await Deno.readFile(built), 0o755);
}

/** The options for `codesign`, with the hardened runtime. */
export function signingOptions(identity: string, identifier: string, entitlements: string): string[] {
  return [
    ...["--force", "--sign", identity, "--options", "runtime", "--identifier", identifier],
    ...["--entitlements", entitlements],
    // Notarisation needs a timestamp; an ad hoc signature must not reach for the network.
    identity === AD_HOC ? "--timestamp=none" : "--timestamp",
  ];
}

async function runTool(tool: string, args: string[]): Promise<void> {
  const exit = await runProgram(tool, args).catch(() => undefined);
  if (exit?.success) return;
  // Without Apple's tools, /usr/bin/swiftc is a stub that only says how to get them.
  if (!exit || /xcode-select|xcrun: error/.test(exit.stderr)) {
    throw new ToolError(
      "unavailable",
      `The Reminders daemon is built on first use, and ${tool} is not installed. ` +
        "Run xcode-select --install in Terminal, then try again.",
    );
  }
  if (exit.stderr.includes("redefinition of module 'SwiftBridging'")) {
    throw new ToolError(
      "unavailable",
      "The Reminders daemon cannot be built, because an update left Apple's command line tools with two " +
        "copies of SwiftBridging. Reinstall them: in Terminal, run sudo rm -rf " +
        "/Library/Developer/CommandLineTools and then xcode-select --install.",
    );
  }
  throw new ToolError(
    "unavailable",
    `${tool} could not build the Reminders daemon. It needs the command line tools of Xcode 15 or later; ` +
      `update them in Software Update. It said: ${exit.stderr.slice(0, SHOWN_OUTPUT_CHARS)}`,
  );
}
