// Builds the one executable. It is made from the bundle, so the code that the tests run is the code that ships.
import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { parseCommandLine } from "../lib/cli/options.ts";
import { DENO_FLAGS } from "../lib/cli/runtime.ts";
import { PRODUCT_NAME } from "../lib/common/product.ts";
import { AD_HOC, buildDaemon, signingOptions } from "../lib/reminders/app/build.ts";
import { replaceFile } from "../lib/system/atomic_file.ts";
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

/** With `--install`, every argument but the task's own goes to `connect`. */
async function compileTask(args: string[]): Promise<string> {
  const options = { identity: { type: "string" }, install: { type: "boolean" } } as const;
  const { values, tokens } = parseArgs({ args, options, tokens: true, strict: !args.includes("--install") });
  const identity = String(values.identity ?? AD_HOC);
  if (!values.install) return await compile(identity);

  const own = tokens.flatMap((token) => {
    if (token.kind === "positional" || token.kind === "option" && !(token.name in options)) return [];
    return token.kind === "option" && token.inlineValue === false
      ? [token.index, token.index + 1]
      : token.index;
  });
  const connect = ["connect", ...args.filter((_, index) => !own.includes(index))];
  // A slip is better found before the build than after it.
  parseCommandLine(connect);
  console.log(await compile(identity));
  // macOS ties its grants to this path, and kills a signed program whose file was overwritten in place.
  const installed = join(homedir(), ".local", "bin", PRODUCT_NAME);
  await replaceFile(installed, await Deno.readFile(BINARY), 0o755);
  // A relative path among the options is meant from where the task was typed.
  const cwd = Deno.env.get("INIT_CWD");
  const { success } = await new Deno.Command(installed, { args: connect, cwd }).spawn().status;
  if (!success) throw new Error(`\nInstalled ${installed}. To finish, run it with "connect" again.`);
  return `\nInstalled ${installed}.`;
}

if (import.meta.main) await runTask(() => compileTask(Deno.args));
