import assert from "node:assert/strict";

// The process gets an empty /etc of its own, so this machine's zone is never touched. Only Linux can do that.
const OWN_ETC = ["-rm", "sh", "-c", 'mount -t tmpfs none /etc && exec "$@"', "sh"];
const ignore = Deno.build.os !== "linux" ||
  !(await new Deno.Command("unshare", { args: [...OWN_ETC, "true"] }).output().catch(() => ({}))).success;

/** The zone of the server's clock, and that of the process, after each move of the machine. */
async function zonesSeen(moves, TZ) {
  const script = `
    import { realHost } from "${import.meta.resolve("../../lib/cli/app.ts")}";
    const host = realHost({});
    for (const zone of ${JSON.stringify(moves)}) {
      Deno.symlinkSync("/usr/share/zoneinfo/" + zone, "/etc/next");
      Deno.renameSync("/etc/next", "/etc/localtime");
      console.log(host.now().timeZoneId, Temporal.Now.timeZoneId());
    }`;
  const env = TZ === undefined ? ["-u", "TZ"] : [`TZ=${TZ}`];
  const args = [...OWN_ETC, "env", ...env, Deno.execPath(), "eval", script];
  const { stdout, stderr, success } = await new Deno.Command("unshare", { args }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout).trim().split("\n");
}

const MOVES = ["Europe/Berlin", "Asia/Tokyo", "America/New_York"];

Deno.test("a running server follows the machine into another time zone", { ignore }, async () => {
  for (const TZ of [undefined, ""]) {
    assert.deepEqual(await zonesSeen(MOVES, TZ), MOVES.map((zone) => `${zone} ${zone}`));
  }
});

Deno.test("TZ wins over the machine's time zone", { ignore }, async () => {
  assert.deepEqual(await zonesSeen(MOVES, "Africa/Lagos"), MOVES.map(() => "Africa/Lagos Africa/Lagos"));
});
