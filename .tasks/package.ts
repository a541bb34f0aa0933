// Turns a binary into the files of a release: itself, a Claude Desktop bundle, licences and checksums.
import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { SETTINGS } from "../lib/cli/settings.ts";
import { PRODUCT_NAME, VERSION } from "../lib/common/product.ts";
import { THIS_ARCH } from "../lib/reminders/app/build.ts";
import { replaceFile } from "../lib/system/atomic_file.ts";
import { scratchFolder } from "../lib/system/scratch.ts";
import { DIST } from "./bundle.ts";
import { BINARY } from "./compile.ts";
import { licences } from "./licences.ts";
import { deno, runTask } from "./programs.ts";

const MCPB = "npm:@anthropic-ai/mcpb@2.1.2";
const RELEASE = join(DIST, "release");

const USER_CONFIG: Record<keyof typeof SETTINGS, object> = {
  exclude_folders: {
    type: "string",
    title: "Hidden Notes folders",
    description: "Names or paths, with commas between them. Each is hidden with all that is below it.",
    default: "",
  },
  exclude_lists: {
    type: "string",
    title: "Hidden Reminders lists",
    description: "Names, with commas between them.",
    default: "",
  },
  core_tools: {
    type: "boolean",
    title: "Everyday tools only",
    description: "Leaves out bulk changes, templates, views and the upkeep of folders and lists.",
    default: false,
  },
};

const MANIFEST = {
  manifest_version: "0.3",
  name: PRODUCT_NAME,
  display_name: "Apple Notes and Reminders",
  version: VERSION,
  description:
    "Read, search and change Apple Notes and Reminders. Ask for the doctor tool to set up permissions.",
  author: { name: `The ${PRODUCT_NAME} contributors` },
  license: "MIT",
  compatibility: { platforms: ["darwin"] },
  tools_generated: true,
  server: {
    type: "binary",
    entry_point: PRODUCT_NAME,
    // Not through a shell: macOS would look up the shell's permissions instead of ours.
    mcp_config: {
      command: `\${__dirname}/${PRODUCT_NAME}`,
      args: [],
      env: Object.fromEntries(
        Object.entries(SETTINGS).map(([name, variable]) => [variable, `\${user_config.${name}}`]),
      ),
    },
  },
  user_config: USER_CONFIG,
};

export async function packageBinary(binary: string): Promise<string> {
  const name = `${PRODUCT_NAME}-${THIS_ARCH}`;
  const notices = await licences();
  await Deno.mkdir(RELEASE, { recursive: true });
  // macOS kills a signed program whose file was overwritten in place.
  await replaceFile(join(RELEASE, name), await Deno.readFile(binary), 0o755);
  await Deno.writeTextFile(join(RELEASE, "LICENSES.txt"), notices);

  using folder = scratchFolder();
  await Deno.copyFile(binary, join(folder.path, PRODUCT_NAME));
  await Deno.writeTextFile(join(folder.path, "LICENSES.txt"), notices);
  await Deno.writeTextFile(join(folder.path, "manifest.json"), JSON.stringify(MANIFEST, null, 2));
  await mcpb("validate", join(folder.path, "manifest.json"));
  await mcpb("pack", folder.path, join(RELEASE, `${name}.mcpb`));

  const sums = await Promise.all([name, `${name}.mcpb`].map(checksumLine));
  await Deno.writeTextFile(join(RELEASE, `${name}.sha256`), sums.join(""));
  return `Wrote ${RELEASE}`;
}

function mcpb(...args: string[]): Promise<string> {
  return deno("run", "--quiet", "--no-config", "--allow-all", MCPB, ...args);
}

async function checksumLine(name: string): Promise<string> {
  return `${createHash("sha256").update(await Deno.readFile(join(RELEASE, name))).digest("hex")}  ${name}\n`;
}

if (import.meta.main) await runTask(() => packageBinary(resolve(Deno.args[0] ?? BINARY)));
