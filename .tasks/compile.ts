// Builds the one executable. It is made from the bundle, so the code that the tests run is the code that ships.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { DENO_FLAGS } from "../lib/cli/runtime.ts";
import { PRODUCT_NAME } from "../lib/common/product.ts";
import { AD_HOC, buildDaemon, signingOptions } from "../lib/reminders/app/build.ts";
import { bundle, DIST } from "./bundle.ts";
import { deno, ROOT, run, runTask } from "./programs.ts";
import { checkSignature } from "./signing.ts";

export const BINARY = join(DIST, PRODUCT_NAME);
export const DAEMON = join(DIST, "reminders-daemon");
const SERVER_ENTITLEMENTS = join(ROOT, ".tasks", "server.entitlements");
const DAEMON_ENTITLEMENTS = join(ROOT, "swift", "daemon.entitlements");

export async function compile(identity: string): Promise<string> {
  if (Deno.build.os !== "darwin") {
    if (identity !== AD_HOC) throw new Error("Signing needs a Mac. Leave out --identity.");
    await compileWith([]);
    return `Wrote ${BINARY}, unsigned and without Reminders. It reads a backup of Notes with --notes-dir.`;
  }
  await buildDaemon(DAEMON, { identity });
  await checkSignature(DAEMON, DAEMON_ENTITLEMENTS);
  await compileWith([DAEMON]);
  await run("codesign", ...signingOptions(identity, PRODUCT_NAME, SERVER_ENTITLEMENTS), BINARY);
  await checkSignature(BINARY, SERVER_ENTITLEMENTS);
  return `Wrote ${BINARY}, signed ${identity === AD_HOC ? "ad hoc" : `by ${identity}`}.`;
}

async function compileWith(files: string[]): Promise<void> {
  const included = files.map((file) => `--include=${file}`);
  // With deno.json in sight, Deno would embed every npm package a second time.
  await deno(
    "compile",
    "--no-config",
    "--no-lock",
    ...DENO_FLAGS,
    ...included,
    "--output",
    BINARY,
    await bundle(),
  );
}

if (import.meta.main) {
  await runTask(() =>
    compile(parseArgs({ options: { identity: { type: "string" } } }).values.identity ?? AD_HOC)
  );
}
