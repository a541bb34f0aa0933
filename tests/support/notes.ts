import assert from "node:assert/strict";
import { Osascript } from "../../lib/system/osascript.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { connect } from "./client.ts";

export const UNPACED = { runs: Infinity, perMs: 0 };

/**
 * A client on a simulated Mac with this library, for `await using`. Scripts run in this process and unpaced.
 * `host` and further `args` go to `connect`, and the other options to `createMac`.
 */
export async function openNotes(library, { host = {}, args = [], ...options } = {}) {
  const mac = createMac({ library, rateLimit: false, ...options });
  const newServer = () =>
    connect([...mac.args, ...args], {
      osascript: new Osascript(mac.launch, UNPACED),
      ...host,
    });
  const server = await newServer();
  return {
    ...server,
    mac,
    /** A second server on the same Mac. */
    newServer,
    get: (identifier, args) => server.call("notes_get", { identifier, ...args }),
    body: async (identifier) => (await server.call("notes_get", { identifier })).body,
    names: async (tool, args) => (await server.all(tool, args)).map(({ name }) => name),
    found: async (query, args) =>
      (await server.all("notes_search", { query, ...args })).map(({ name }) => name),
    update: (identifier, args) => server.call("notes_update", { identifier, ...args }),
    append: (identifier, body, args) =>
      server.call("notes_update", { identifier, body, mode: "append", ...args }),
    /** The error of a call that must fail and leave Notes as it was. */
    async refuses(...args) {
      const before = mac.state();
      const error = await server.fails(...args);
      assert.deepEqual(mac.state(), before);
      return error;
    },
    async [Symbol.asyncDispose]() {
      await server.close();
      mac[Symbol.dispose]();
    },
  };
}

export function clockAt(time) {
  return { now: () => Temporal.ZonedDateTime.from(time) };
}

/** The same test with a store that is saved at once, and with one that is saved only on `mac.flush()`. */
export function testPromptAndLagging(name, library, test) {
  for (const lagging of [false, true]) {
    Deno.test(`${name} (${lagging ? "lagging" : "prompt"} store)`, async () => {
      await using notes = await openNotes(library, { lagging });
      await test(notes);
    });
  }
}
