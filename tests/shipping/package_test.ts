import assert from "node:assert/strict";
import { join } from "node:path";
import { THIS_ARCH } from "../../lib/reminders/app/build.ts";
import { outputOf } from "../support/programs.ts";
import { freshClone, NAME } from "./clone.ts";
import { smoke } from "./smoke.ts";

Deno.test("a package has true checksums and licences, and its .mcpb starts the binary itself", async () => {
  using clone = await freshClone();
  // The installed command stands in for a compiled binary.
  await clone.task(["install", "--root", clone.outside]);
  const name = `${NAME}-${THIS_ARCH}`;
  Deno.mkdirSync(clone.dist("release"), { recursive: true });
  Deno.writeTextFileSync(clone.dist("release", name), "running");
  Deno.linkSync(clone.dist("release", name), clone.dist("running"));
  await clone.task(["package", join(clone.outside, "bin", NAME)]);
  assert.equal(
    Deno.readTextFileSync(clone.dist("running")),
    "running",
    "an earlier binary is not overwritten",
  );
  const checked = await outputOf(["shasum", "--check", `${name}.sha256`], { cwd: clone.dist("release") });
  assert.equal(checked, `${name}: OK\n${name}.mcpb: OK\n`);

  const unpacked = join(clone.outside, "Claude Extensions");
  await outputOf(["unzip", clone.dist("release", `${name}.mcpb`), "-d", unpacked]);
  const licences = Deno.readTextFileSync(join(unpacked, "LICENSES.txt"));
  assert.match(licences, /^MIT License[^]*^zod@[^]*^entities@/m);
  assert.doesNotMatch(licences, /fast-check/);
  const { server: { entry_point, mcp_config }, user_config } = JSON.parse(
    Deno.readTextFileSync(join(unpacked, "manifest.json")),
  );
  assert.deepEqual(
    Object.values(mcp_config.env),
    ["exclude_folders", "exclude_lists", "core_tools"].map((name) =>
      user_config[name] && `\${user_config.${name}}`
    ),
  );
  const command = mcp_config.command.replace("${__dirname}", unpacked);
  assert.equal(command, join(unpacked, entry_point));
  await smoke([command, ...mcp_config.args]);
});
