// Puts the bundle and a command for it where `deno install --global` would.
// That command's own launcher needs `deno` on the PATH, which neither npx nor a desktop client provides.
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { DENO_ENV, DENO_FLAGS } from "../lib/cli/runtime.ts";
import { PRODUCT_NAME } from "../lib/common/product.ts";
import { replaceFile } from "../lib/system/atomic_file.ts";
import { shellCommand } from "../lib/system/process.ts";
import { bundle } from "./bundle.ts";
import { runTask } from "./programs.ts";

async function install(): Promise<string> {
  const { values } = parseArgs({ options: { root: { type: "string" } } });
  const root = resolve(values.root || Deno.env.get("DENO_INSTALL_ROOT") || join(homedir(), ".deno"));
  const bin = basename(root) === "bin" ? root : join(root, "bin");
  const command = join(bin, PRODUCT_NAME);
  const script = join(bin, `.${PRODUCT_NAME}`, `${PRODUCT_NAME}.js`);

  const bundled = await Deno.readFile(await bundle());
  await Deno.mkdir(dirname(script), { recursive: true });
  await replaceFile(script, bundled, 0o644);
  await replaceFile(command, new TextEncoder().encode(launcher(script)), 0o755);
  return `Installed ${command}\nNext, run it with "connect" to add it to your MCP clients.`;
}

function launcher(script: string): string {
  const env = Object.entries(DENO_ENV).map(([name, value]) => `${name}=${shellCommand([value])}`);
  return [
    "#!/bin/sh",
    `deno=${shellCommand([Deno.execPath()])}`,
    "# An upgrade may have moved it.",
    '[ -x "$deno" ] || deno=deno',
    `${env.join(" ")} exec "$deno" run --no-config ${shellCommand([...DENO_FLAGS, script])} "$@"`,
    "",
  ].join("\n");
}

await runTask(install);
