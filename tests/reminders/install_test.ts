import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { startCall } from "../../lib/common/call.ts";
import { buildDaemon, DAEMON_ID, DAEMON_SOURCES } from "../../lib/reminders/app/build.ts";
import { Installer } from "../../lib/reminders/app/install.ts";
import { hasSwift } from "../simulated_mac/reminders/swift_daemon.ts";
import { ROOT } from "../support/client.ts";
import { tempDir } from "../support/temp.ts";
import { NOW } from "./support.ts";

/** A swiftc and a codesign that log their arguments. The "executable" is the Swift files, joined. */
function fakeTools(dir, first = "") {
  const tool = (name, body) =>
    Deno.writeTextFileSync(join(dir, name), `#!/bin/sh\necho "${name} $*" >> "${dir}/log"\n${body}\n`, {
      mode: 0o755,
    });
  tool(
    "swiftc",
    `${first}\nfor out; do :; done; for f; do case $f in *.swift) cat "$f";; esac; done > "$out"`,
  );
  tool("codesign", 'for out; do :; done; echo signed >> "$out"');
  return () => Deno.readTextFileSync(join(dir, "log")).trim().split("\n");
}

async function executable(installer, limitMs = 50_000) {
  using call = startCall({ now: NOW, limitMs });
  return await installer.executable(call);
}

Deno.test("the server carries every file of swift/, and the plist asks for Reminders on macOS 13 and later", () => {
  const files = [...Deno.readDirSync(join(ROOT, "swift"))].map(({ name }) => name).filter((name) =>
    name[0] !== "."
  );
  const texts = files.map((name) => [name, Deno.readTextFileSync(join(ROOT, "swift", name))]);
  assert.deepEqual(DAEMON_SOURCES, Object.fromEntries(texts));
  for (
    const part of [`>${DAEMON_ID}<`, "NSRemindersUsageDescription", "NSRemindersFullAccessUsageDescription"]
  ) {
    assert.ok(DAEMON_SOURCES["Info.plist"].includes(part), part);
  }
});

Deno.test("a build links the plist, and signs with the hardened runtime and the entitlements", async () => {
  using dir = tempDir();
  const log = fakeTools(dir.path);
  const output = join(dir.path, "dist", "reminders-daemon");
  await buildDaemon(output, { toolsDir: dir.path, identity: "Developer ID" });
  const [swiftc, codesign] = log();
  assert.match(
    swiftc,
    /-target (arm64|x86_64)-apple-macos13\.0 .*-Xlinker __info_plist -Xlinker \S+Info\.plist/,
  );
  assert.match(
    codesign,
    new RegExp(`--sign Developer ID --options runtime --identifier ${DAEMON_ID} --entitlements`),
  );
  assert.match(Deno.readTextFileSync(output), /restartDisclaimed[^]*signed\n$/);
});

Deno.test("the daemon is built once, and again only when it is not what this source gives", async () => {
  using dir = tempDir();
  const log = fakeTools(dir.path);
  const install = () =>
    executable(new Installer(join(dir.path, "data"), { isMac: true, toolsDir: dir.path }));
  const path = await install();
  assert.deepEqual([await install(), log().length], [join(dir.path, "data", "reminders-daemon"), 2]);
  assert.ok(Deno.statSync(path).mode & 0o100);
  Deno.writeTextFileSync(`${path}.stamp`, "of another source");
  await install();
  Deno.writeTextFileSync(path, "unpacked by a compiled binary");
  await install();
  assert.equal(log().length, 6);
});

Deno.test("a build that outlasts its call goes on, and a later call gets it", async () => {
  using dir = tempDir();
  const log = fakeTools(dir.path, `until [ -e "${dir.path}/go" ]; do sleep 0.02; done`);
  const installer = new Installer(dir.path, { isMac: true, toolsDir: dir.path });
  await assert.rejects(executable(installer, 50), {
    code: "unavailable",
    message: /still being built.*Try again/,
  });
  assert.ok(!existsSync(join(dir.path, "reminders-daemon")));
  Deno.writeTextFileSync(join(dir.path, "go"), "");
  assert.ok(existsSync(await executable(installer)));
  assert.equal(log().length, 2);
});

Deno.test("without swiftc the error says how to get it, and a failed build installs nothing", async () => {
  using dir = tempDir();
  const installer = new Installer(dir.path, { isMac: true, toolsDir: dir.path });
  await assert.rejects(executable(installer), /xcode-select --install/);
  fakeTools(dir.path, "echo 'xcode-select: note: No developer tools were found' >&2; exit 1");
  await assert.rejects(executable(installer), /xcode-select --install/);
  fakeTools(dir.path, "echo 'error: no such module' >&2; exit 1");
  await assert.rejects(executable(installer), /could not build.*no such module/);
  fakeTools(dir.path, `echo "error: redefinition of module 'SwiftBridging'" >&2; exit 1`);
  await assert.rejects(executable(installer), /Reinstall them.*xcode-select --install/);
  assert.ok(!existsSync(join(dir.path, "reminders-daemon")));
  fakeTools(dir.path);
  assert.ok(existsSync(await executable(installer)));
});

Deno.test("a prebuilt daemon is unpacked to one path, and only when its bytes differ", async () => {
  using dir = tempDir();
  const prebuilt = pathToFileURL(join(dir.path, "prebuilt"));
  const data = join(dir.path, "data");
  const unpack = () => executable(new Installer(data, { isMac: true, prebuilt }));
  Deno.writeTextFileSync(prebuilt, "version 1");
  const [path] = await Promise.all([unpack(), unpack(), unpack()]);
  using running = Deno.openSync(path);
  await unpack();
  assert.equal(Deno.statSync(path).ino, running.statSync().ino);

  Deno.writeTextFileSync(prebuilt, "version two");
  assert.equal(Deno.readTextFileSync(await unpack()), "version two");
  assert.equal(running.statSync().size, "version 1".length, "a running daemon keeps its file");
  assert.ok(Deno.statSync(path).mode & 0o100);
  assert.deepEqual([...Deno.readDirSync(data)].map(({ name }) => name), ["reminders-daemon"]);
  await assert.rejects(
    executable(new Installer(join(path, "below"), { isMac: true, prebuilt })),
    /--data-dir/,
  );
});

Deno.test("on a Mac, the daemon compiles against the real EventKit, and ends with its stdin", {
  ignore: Deno.build.os !== "darwin" || !hasSwift,
}, async () => {
  using dir = tempDir();
  const path = join(dir.path, "reminders-daemon");
  await buildDaemon(path);
  assert.ok((await new Deno.Command(path, { stdin: "null" }).output()).success);
});
