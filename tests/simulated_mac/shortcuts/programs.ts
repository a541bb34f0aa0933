import { dirname, join } from "node:path";
import { quoted } from "../relay.ts";
import { metadataOf } from "./catalogue.ts";

const METADATA = "System/Applications/Notes.app/Contents/Resources/Metadata.appintents/extract.actionsdata";

/** `shortcuts`, `open`, `sw_vers` and Notes' metadata, laid out below `home` as they are on a Mac. */
export class Programs {
  /** What these command lines print. The programs answer them unaided, which is much quicker. */
  answers;

  /** Any other command line goes through the relay. */
  constructor(private home, private relay) {
    this.path = join(home, "usr/bin/shortcuts");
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
      this.#write(
        `usr/bin/${program}`,
        `#!/bin/sh\ncase "${program} $*" in\n${cases}esac\n${this.relay.exec}`,
      );
    }
  }

  /** In one step, since a program may be running. */
  #write(name, text) {
    const path = join(this.home, name);
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(`${path}.new`, text, { mode: 0o755 });
    Deno.renameSync(`${path}.new`, path);
  }
}
