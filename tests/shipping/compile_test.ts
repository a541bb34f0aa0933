// Deno itself stands in for the denort runtime here, so these binaries carry the server but cannot run it.
// A real one is run by `deno task smoke`.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { VERSION } from "../../lib/common/product.ts";
import { outputOf, runToEnd } from "../support/programs.ts";
import { freshClone, NAME, pretending } from "./clone.ts";

const WITHOUT_DENORT = { DENORT_BIN: Deno.execPath() };
const test = (name, fn) => Deno.test(name, { ignore: Deno.build.os !== "linux" }, fn);

const APPLE_TOOLS = {
  swiftc: 'echo "the built daemon" > "$last"',
  codesign: `kept="$0.$(basename "$last")"
    case $1 in
      --force) while [ "$1" != --entitlements ]; do shift; done; cp "$2" "$kept";;
      --display) grep -v "\${DROPPED:-nothing}" "$kept";;
    esac`,
  security: `[ "$*" != "list-keychains -d user" ] || echo '    "/Users/a/login.keychain-db"'`,
  zip: "",
  xcrun: `[ "$2" = log ] && echo "the log" || echo '{"id":"7","status":"'$VERDICT'"}'`,
};

/** Runs a task as if on a Mac, whose tools log their arguments. */
async function onMac(clone, task, args, env = {}) {
  const log = join(clone.outside, "log");
  Deno.writeTextFileSync(log, "");
  for (const [name, body] of Object.entries(APPLE_TOOLS)) {
    const script = `#!/bin/sh\necho "${name} $*" >> "${log}"\nfor last; do :; done\n${body}\n`;
    Deno.writeTextFileSync(join(clone.outside, name), script, { mode: 0o755 });
  }
  const command = [Deno.execPath(), "run", "-A", pretending({ os: "darwin" }), `.tasks/${task}.ts`, ...args];
  const PATH = `${clone.outside}:${Deno.env.get("PATH")}`;
  const exit = await runToEnd(command, { cwd: clone.path, env: { ...WITHOUT_DENORT, ...env, PATH } });
  return { ...exit, log: Deno.readTextFileSync(log) };
}

/** What `deno compile` added to the runtime. */
function payload(clone) {
  const bytes = Buffer.from(Deno.readFileSync(clone.dist(NAME)));
  return bytes.subarray(bytes.lastIndexOf('{"argv":')).toString("latin1");
}

test("the binary holds the scripts and the decoders once, and has no network or FFI permission", async () => {
  using clone = await freshClone();
  assert.match(await clone.task(["compile"], WITHOUT_DENORT), /without Reminders/);
  const held = payload(clone);
  for (
    const part of [
      "ZICCLOUDSYNCINGOBJECT",
      "ZREMCDREMINDER",
      "com.apple.reminders",
      "com.apple.Notes",
      "--heap-growing-percent",
    ]
  ) {
    assert.ok(held.includes(part), part);
  }
  assert.ok(held.length < 6e6, `${held.length} bytes`);
  const { allow_net, allow_ffi, deny_import, prompt } = JSON.parse(/"permissions":(\{.*?\})/.exec(held)[1]);
  assert.deepEqual([allow_net, allow_ffi, deny_import, prompt], [null, null, [], false]);
  assert.match((await clone.tryTask(["compile", "--identity", "Me"])).stderr, /Signing needs a Mac/);
});

test("compile --install renames the binary into place, and runs connect with the other arguments", async () => {
  using clone = await freshClone();
  const installed = join(clone.outside, ".local", "bin", NAME);
  const { denoDir } = JSON.parse(await outputOf([Deno.execPath(), "info", "--json"]));
  const env = { ...WITHOUT_DENORT, HOME: clone.outside, DENO_DIR: denoDir, INIT_CWD: clone.path };
  assert.match((await clone.tryTask(["compile", "--install", "--read-onyl"], env)).stderr, /read-onyl/);
  Deno.mkdirSync(dirname(installed), { recursive: true });
  Deno.writeTextFileSync(installed, "running");
  Deno.linkSync(installed, join(clone.outside, "running"));
  // This binary is Deno, to which "connect" is a script.
  Deno.writeTextFileSync(join(clone.path, "connect"), "console.log(Deno.execPath(), ...Deno.args)");
  const printed = await clone.task([
    "compile",
    "--exclude-list",
    "A",
    "--install",
    "--identity",
    "-",
    "codex",
  ], env);
  assert.ok(printed.includes(`${installed} --exclude-list A codex\n`), printed);
  assert.equal(Deno.readTextFileSync(join(clone.outside, "running")), "running");
});

test("on a Mac the binary holds the daemon, both are signed, and a lost entitlement stops the build", async () => {
  using clone = await freshClone();
  const { code, stderr, log } = await onMac(clone, "compile", []);
  assert.equal(code, 0, stderr);
  assert.ok(payload(clone).includes("the built daemon"));
  assert.equal(log.match(/^codesign --force --sign - --options runtime .* --timestamp=none /gm).length, 2);
  const lost = await onMac(clone, "compile", [], { DROPPED: "apple-events" });
  assert.equal(lost.code, 1);
  assert.match(lost.stderr, /differ in: com\.apple\.security\.automation\.apple-events/);
});

test("a release stops at a wrong tag, half of the secrets, a refusal by Apple, or a binary that is no server", async () => {
  using clone = await freshClone();
  const secrets = {
    SIGNING_IDENTITY: "Developer ID",
    SIGNING_CERTIFICATE: `${btoa("certificate")}\n`,
    SIGNING_PASSWORD: "secret",
    NOTARY_KEY: "key",
    NOTARY_KEY_ID: "K",
    NOTARY_ISSUER: "I",
  };
  async function stopped(cause, env, tag = `v${VERSION}`) {
    const exit = await onMac(clone, "release", [tag], { ...secrets, ...env });
    assert.equal(exit.code, 1);
    assert.match(exit.stderr, cause);
    assert.throws(() => Deno.statSync(clone.dist("release")));
    return exit;
  }
  await stopped(/Give the tag/, {}, "v0.0.1");
  await stopped(/Set all of/, { NOTARY_ISSUER: "" });
  await stopped(/SIGNING_IDENTITY is not set/, { SIGNING_IDENTITY: "" });
  const { log } = await stopped(/ended as Invalid\.\nthe log/, { VERDICT: "Invalid" });
  assert.match(log, /security list-keychains -d user -s \S+ \/Users\/a\/login\.keychain-db\n/);
  assert.match(
    log,
    /security import[^]*--sign Developer ID .* --timestamp [^]*delete-keychain[^]*notarytool submit/,
  );
  const { stdout } = await stopped(/Connection closed/, { VERDICT: "Accepted" });
  assert.match(stdout, /Notarised/);
});
