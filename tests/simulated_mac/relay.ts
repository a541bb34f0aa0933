import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const RELAY = fileURLToPath(new URL("relay.js", import.meta.url));

export const quoted = (...words) => words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");

/** Lets other processes run the Mac's programs in this one, by `run({program, args, stdin}, kill)`. */
export function openRelay(run) {
  // macOS allows a socket's path 103 bytes, and its own temporary folder takes 57 of them.
  const folder = Deno.makeTempDirSync({ dir: "/tmp", prefix: "notes-mcp-socket-" });
  const path = `${folder}/socket`;
  const server = createServer((socket) => {
    const killed = new AbortController();
    socket.on("close", () => killed.abort()).on("error", () => killed.abort());
    createInterface({ input: socket }).on("error", () => killed.abort()).once("line", async (line) => {
      const exit = await run(JSON.parse(decodeURIComponent(line)), killed.signal);
      if (!socket.destroyed) socket.end(JSON.stringify(exit));
    });
  }).listen(path).unref();
  return {
    path,
    /** The last line of a shell script that stands in for the program of its name. */
    exec: `exec ${quoted(Deno.execPath(), "run", "-A", "--no-config", RELAY, path)} "$0" "$@"\n`,
    close() {
      server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
