import { existsSync, globSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod";
import { PRODUCT_NAME } from "../../common/product.ts";
import { shellCommand } from "../../system/process.ts";
import { ENTRY_NAME } from "../config.ts";
import { CLIENT_NAMES, type ClientName, type Options } from "../options.ts";
import { SETTINGS } from "../settings.ts";
import { CodexFile } from "./codex_file.ts";
import { hasUnreadRestriction, type OwnEntry, ownEntry, RESTRICTION, serverOptions } from "./entry.ts";
import { isInstalled, mentions, type ServerFile } from "./files.ts";
import { ClaudeCodeFile, JsonFile, parseFile } from "./json_file.ts";

export interface Client {
  title: string;
  file: ServerFile;
  isFound: boolean;
  /** Whose grants macOS looks up for a server that this client starts. */
  grantee: string;
  /** What the client would replace in a command or an argument. */
  expands?: RegExp;
}

const VARIABLE = /\$\{/;
const TERMINAL = "your terminal";

const fromHome = (variable: string, ...path: string[]): string =>
  resolve(Deno.env.get(variable) || join(homedir(), ...path));
const support = (...path: string[]): string => join(homedir(), "Library", "Application Support", ...path);

export function client(name: ClientName): Client {
  const withFolder = (file: ServerFile, program?: string): Pick<Client, "file" | "isFound"> => (
    { file, isFound: existsSync(dirname(file.path)) || program !== undefined && isInstalled(program) }
  );
  switch (name) {
    case "claude-desktop": {
      const file = new JsonFile(support("Claude", "claude_desktop_config.json"));
      return { title: "Claude Desktop", ...withFolder(file), grantee: Deno.execPath(), expands: VARIABLE };
    }
    case "claude-code": {
      const file = new ClaudeCodeFile(join(fromHome("CLAUDE_CONFIG_DIR"), ".claude.json"), "mcpServers", {
        type: "stdio",
      });
      const isFound = existsSync(file.path) || isInstalled("claude");
      return { title: "Claude Code", file, isFound, grantee: TERMINAL, expands: VARIABLE };
    }
    case "codex": {
      const file = new CodexFile(join(fromHome("CODEX_HOME", ".codex"), "config.toml"));
      return { title: "Codex", ...withFolder(file, "codex"), grantee: `${TERMINAL}, or the Codex app` };
    }
    case "cursor": {
      const file = new JsonFile(join(homedir(), ".cursor", "mcp.json"));
      return { title: "Cursor", ...withFolder(file), grantee: "Cursor", expands: VARIABLE };
    }
    case "gemini": {
      // Not `gemini mcp add`: it replaces a symbolic link, resets the mode, writes out the variables in other
      // servers' entries, and turns an argument such as 1e3 into 1000.
      const file = new JsonFile(join(fromHome("GEMINI_CLI_HOME"), ".gemini", "settings.json"));
      return { title: "Gemini CLI", ...withFolder(file, "gemini"), grantee: TERMINAL, expands: /\$[\w{]/ };
    }
    case "vscode": {
      // Not `code --add-mcp`, which has no counterpart to take an entry out.
      const file = new JsonFile(support("Code", "User", "mcp.json"), "servers", { type: "stdio" });
      return { title: "VS Code", ...withFolder(file), grantee: "Visual Studio Code", expands: VARIABLE };
    }
  }
}

export function ownEntries(entries: Record<string, unknown>): OwnEntry[] {
  return Object.entries(entries).flatMap(([name, value]) => ownEntry(name, value) ?? []);
}

const extensionSettings = z.object({
  isEnabled: z.boolean().default(true),
  userConfig: z.record(z.string(), z.coerce.string()).default({}),
});
const extensionManifest = z.object({
  server: z.object({
    mcp_config: z.object({ args: z.array(z.string()), env: z.record(z.string(), z.string()) }).partial(),
  }).partial(),
}).partial();

/** Our `.mcpb` in Claude Desktop. A copy whose settings cannot be read has no `options`. */
export function extensions(): { path: string; isEnabled: boolean; options?: Options }[] {
  const folder = support("Claude", "Claude Extensions");
  return globSync("*/manifest.json", { cwd: folder }).flatMap((file) => {
    const [manifest, path] = [
      join(folder, file),
      join(`${folder} Settings`, `${basename(dirname(file))}.json`),
    ];
    try {
      const json = parseFile(manifest);
      if (json.name !== PRODUCT_NAME) return [];
      const { args = [], env = {} } = extensionManifest.parse(json).server?.mcp_config ?? {};
      const { isEnabled, userConfig } = extensionSettings.parse(parseFile(path));
      for (const [name, variable] of Object.entries(SETTINGS)) {
        env[variable] = userConfig[name] ?? env[variable] ?? "";
      }
      return { path, isEnabled, options: serverOptions(args, env) };
    } catch {
      return mentions(manifest, PRODUCT_NAME) ? { path, isEnabled: true } : [];
    }
  });
}

const projectsSchema = z.record(
  z.string(),
  z.object({ mcpServers: z.record(z.string(), z.unknown()).catch({}) }),
).catch({});

/** Claude Code's default is to add a server for one project. */
function projectsIn(file: ServerFile): [string, Record<string, unknown>][] {
  const projects = file instanceof ClaudeCodeFile ? projectsSchema.parse(parseFile(file.path).projects) : {};
  return Object.entries(projects).map(([folder, { mcpServers }]) => [folder, mcpServers]);
}

/** What to say of the entries for single projects, which count there in place of the client's own. */
export function projectRemarks(file: ServerFile): string[] {
  return projectsIn(file).flatMap(([folder, entries]) =>
    ownEntries(entries).map(({ name }) =>
      `Its entry for ${folder} stays as it is. To remove it, run there: ${
        shellCommand(["claude", "mcp", "remove", "--scope", "local", name])
      }`
    )
  );
}

/**
 * The options of every entry of ours, in every client. `unclear` names each file in which one may be restricted
 * in a way that cannot be read.
 */
export async function optionsEverywhere(): Promise<{ options: Options[]; unclear: string[] }> {
  const found = { options: new Array<Options>(), unclear: new Array<string>() };
  const profiles = globSync("*/mcp.json", { cwd: support("Code", "User", "profiles") }).map((file) => (
    { ...client("vscode"), file: new JsonFile(support("Code", "User", "profiles", file), "servers") }
  ));
  for (const { file, expands } of [...CLIENT_NAMES.map(client), ...profiles]) {
    try {
      const lists = [await file.entries(), ...projectsIn(file).map(([, entries]) => entries)];
      for (const [name, value] of lists.flatMap((list) => Object.entries(list))) {
        const { options } = ownEntry(name, value) ?? {};
        const hidden = options ? [...options.excludeFolders, ...options.excludeLists] : [];
        const isUnclear = hidden.some((one) => expands?.test(one)) || hasUnreadRestriction(name, value);
        if (isUnclear) found.unclear.push(file.path);
        else if (options) found.options.push(options);
      }
    } catch {
      if (mentions(file.path, ENTRY_NAME) && mentions(file.path, RESTRICTION)) found.unclear.push(file.path);
    }
  }
  for (const { path, options } of extensions()) {
    if (options) found.options.push(options);
    else found.unclear.push(path);
  }
  return found;
}
