// Builds, signs, notarises, tries and packages the binary for this Mac's processor. See docs/releasing.md.
import { join } from "node:path";
import { VERSION } from "../lib/common/product.ts";
import { AD_HOC } from "../lib/reminders/app/build.ts";
import { runProgram } from "../lib/system/process.ts";
import { scratchFolder } from "../lib/system/scratch.ts";
import { BINARY, compile, DAEMON } from "./compile.ts";
import { packageBinary } from "./package.ts";
import { deno, run, runTask } from "./programs.ts";
import { notarise, type NotaryKey, withCertificate } from "./signing.ts";

async function release(tag: string | undefined): Promise<string> {
  if (tag !== `v${VERSION}`) throw new Error(`Give the tag, v${VERSION}, as lib/common/product.ts has it.`);
  if (Deno.build.os !== "darwin") throw new Error("A release is built on a Mac.");
  const identity = secret("SIGNING_IDENTITY") ?? AD_HOC;
  const certificate = secret("SIGNING_CERTIFICATE");
  const key = notaryKey();
  if (identity === AD_HOC && (certificate || key)) throw new Error("SIGNING_IDENTITY is not set.");

  const build = (): Promise<string> => compile(identity);
  const password = secret("SIGNING_PASSWORD") ?? "";
  console.log(
    await (certificate ? withCertificate(Uint8Array.fromBase64(certificate), password, build) : build()),
  );
  // Apple cannot see the daemon inside the binary, so it goes along by itself.
  if (key) await notarise([BINARY, DAEMON], key);
  console.log(key ? "Notarised." : "Not notarised: NOTARY_KEY is not set.");
  console.log(await deno("task", "--quiet", "smoke", BINARY));
  await checkDaemonUnpacks();
  return await packageBinary(BINARY);
}

/** GitHub passes a secret that does not exist as an empty value. */
function secret(name: string): string | undefined {
  return Deno.env.get(name) || undefined;
}

function notaryKey(): NotaryKey | undefined {
  const [pem, id, issuer] = ["NOTARY_KEY", "NOTARY_KEY_ID", "NOTARY_ISSUER"].map(secret);
  if (pem && id && issuer) return { pem, id, issuer };
  if (pem || id || issuer) {
    throw new Error("Set all of NOTARY_KEY, NOTARY_KEY_ID and NOTARY_ISSUER, or none.");
  }
  return undefined;
}

async function checkDaemonUnpacks(): Promise<void> {
  using folder = scratchFolder();
  // The call itself may fail: nobody answers the permission prompt on a build machine.
  await runProgram(BINARY, ["--data-dir", folder.path, "call", "reminders_list_lists"]);
  await run("cmp", DAEMON, join(folder.path, "reminders-daemon"));
}

await runTask(() => release(Deno.args[0]));
