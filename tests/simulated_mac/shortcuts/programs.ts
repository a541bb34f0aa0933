import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { metadataOf } from "./catalogue.ts";

const RELAY = fileURLToPath(new URL("relay.js", import.meta.url));
const METADATA = "System/Applications/Notes.app/Contents/Resources/Metadata.appintents/extract.actionsdata";

const quoted = (...words) => words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");

/** `shortcuts`, `open`, `sw_vers` and Notes' metadata, laid out below `home` as they are on a Mac. */
export class Programs {
  /** What these command lines print. The programs answer them unaided, which is much quicker. */
  answers;
  #socket;
  #server;

  /** Any other command line is handed to `launch`, in this process. */
  constructor(private home, launch) {
    this.path = join(home, "usr/bin/shortcuts");
    this.#socket = join(home, "shortcuts.socket");
    this.#server = createServer((socket) => {
      const killed = new AbortController();
      socket.on("close", () => killed.abort()).on("error", () => killed.abort());
      createInterface({ input: socket }).on("error", () => killed.abort()).once("line", async (line) => {
        const [program, ...args] = JSON.parse(decodeURIComponent(line));
        const exit = await launch(program, args, { kill: killed.signal });
        if (!socket.destroyed) socket.end(JSON.stringify(exit));
      });
    }).listen(this.#socket).unref();
  }

  describe({ macOS, installed }) {
    const listed = [{ name: "Make GIF (small)", id: "0B7E6C0A-1111-4222-8333-444455556666" }, ...installed];
    this.answers = {
      "sw_vers -productVersion": `${macOS}.1\n`,
      "shortcuts list": listed.map(({ name }) => `${name}\n`).join(""),
      "shortcuts list --show-identifiers": listed.map(({ name, id }) => `${name} (${id})\n`).join(""),
    };
    this.#write(METADATA, JSON.stringify(metadataOf(macOS)));
    const cases = Object.entries(this.answers)
      .map(([line, answer]) => `${quoted(line)}) printf %s ${quoted(answer)}; exit;;\n`).join("");
    for (const program of ["shortcuts", "open", "sw_vers"]) {
      const relay = quoted(Deno.execPath(), "run", "-A", "--no-config", RELAY, this.#socket, program);
      this.#write(
        `usr/bin/${program}`,
        `#!/bin/sh\ncase "${program} $*" in\n${cases}esac\nexec ${relay} "$@"\n`,
      );
    }
  }

  close() {
    this.#server.close();
  }

  /** In one step, since a program may be running. */
  #write(name, text) {
    const path = join(this.home, name);
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(`${path}.new`, text, { mode: 0o755 });
    Deno.renameSync(`${path}.new`, path);
  }
}
