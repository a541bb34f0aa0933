import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { createApp, realHost } from "../../lib/cli/app.ts";
import { parseCommandLine } from "../../lib/cli/options.ts";
import { DENO_FLAGS } from "../../lib/cli/runtime.ts";
import { createServer } from "../../lib/mcp/server.ts";
import { Osascript, SAFE_PACE } from "../../lib/system/osascript.ts";
import { INSTRUCTIONS } from "../../lib/tools/instructions.ts";
import { openMacs } from "../simulated_mac/mac.ts";
import { skipWaits } from "./clock.ts";
import { runToEnd } from "./programs.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/**
 * The arguments for `deno` that run the server from source, with a release's permissions. `--quiet` keeps
 * Deno's own list of downloads, on a first run, out of what the server prints.
 */
export const RUN_MAIN = ["run", "--quiet", ...DENO_FLAGS, "--config", `${ROOT}deno.json`, `${ROOT}main.ts`];

/** What a client declares if it can show views. */
export const WITH_VIEWS = {
  extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } },
};

/**
 * What a server in this process takes from the machine. The programs of a simulated Mac run in this process too,
 * unless `processes` is true. The rest of `given` replaces parts of the host, such as `now` or `limitMs`.
 */
export function hostFor(options, { processes = false, ...given } = {}) {
  const mac = !processes && openMacs.get(options.osascript);
  return {
    ...realHost(options),
    ...mac && { osascript: new Osascript(mac.launch, SAFE_PACE, options.osascript) },
    ...mac?.shortcuts && options.shortcuts === mac.shortcuts.path &&
      { launchShortcuts: mac.shortcuts.launch },
    ...given,
  };
}

/** A real MCP client on a server in this process, which waits by the test clock. `host` goes to `hostFor`. */
export async function connect(args, { capabilities, ...host } = {}) {
  const { options } = parseCommandLine(args);
  const app = createApp(options, hostFor(options, host));
  const skipping = skipWaits();
  const { server, idle } = createServer(app.toolbox, INSTRUCTIONS);
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await server.connect(serverSide);
  return await session(
    clientSide,
    () => idle().then(app.close).finally(() => skipping.dispose()),
    capabilities,
  );
}

/** A real MCP client on a server process of its own. */
export function spawnServer(args, { env = {}, command = [Deno.execPath(), ...RUN_MAIN], cwd } = {}) {
  const [program, ...first] = command;
  return session(
    new StdioClientTransport({
      command: program,
      args: [...first, ...args],
      env: { ...Deno.env.toObject(), ...env },
      cwd,
    }),
  );
}

/** Runs the command line to its end. */
export function runMain(args, options) {
  return runToEnd([Deno.execPath(), ...RUN_MAIN, ...args], options);
}

async function session(transport, cleanUp = () => {}, capabilities = {}) {
  const client = new Client({ name: "tests", version: "1" }, { capabilities });
  await client.connect(transport);

  /** The whole result, with its JSON as `reply`. Every call is held to the rules for all replies. */
  async function raw(name, args = {}, options = {}) {
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    const [{ type, text }] = result.content;
    assert.equal(type, "text");
    assert.equal(result.structuredContent, undefined);
    assert.ok(text.length < 40_000, `${name} replied with ${text.length} characters`);
    return { ...result, text, reply: JSON.parse(text) };
  }

  /** The reply of a call that must succeed. */
  async function call(name, args, options) {
    const { isError, text, reply } = await raw(name, args, options);
    assert.ok(!isError, `${name} failed: ${text}`);
    return reply;
  }

  /** The error of a call that must fail with this code. */
  async function fails(name, args, code, pattern = /./) {
    const { isError, text, reply } = await raw(name, args);
    assert.ok(isError, `${name} should have failed, but replied ${text.slice(0, 500)}`);
    assert.equal(reply.error.code, code, text);
    assert.match(reply.error.message, pattern);
    return reply.error;
  }

  /** The results of every page. */
  async function all(name, args = {}) {
    const results = [];
    for (let offset = 0; offset !== undefined;) {
      const page = await call(name, { ...args, offset });
      results.push(...page.results);
      offset = page.nextOffset;
    }
    return results;
  }

  async function close() {
    await client.close();
    await cleanUp();
  }

  return { client, pid: transport.pid, raw, call, fails, all, close, [Symbol.asyncDispose]: close };
}
