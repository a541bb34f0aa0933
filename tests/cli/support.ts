import { mock } from "node:test";
import { createApp } from "../../lib/cli/app.ts";
import { runDoctor } from "../../lib/cli/doctor/doctor.ts";
import { parseCommandLine } from "../../lib/cli/options.ts";
import { runSetup } from "../../lib/cli/setup/setup.ts";
import { hostFor } from "../support/client.ts";
import { skipWaits } from "../support/clock.ts";

/** Runs `setup` or `doctor` in this process, by the test clock. */
export async function runHere(args) {
  const { command, options } = parseCommandLine(args);
  const host = hostFor(options);
  const app = createApp(options, host);
  using _ = skipWaits();
  let printed = "";
  for (const stream of ["log", "error"]) mock.method(console, stream, (line) => printed += `${line}\n`);
  try {
    const ok = command.name === "setup"
      ? await runSetup(options, host, new AbortController().signal)
      : await runDoctor(app.toolbox, options, host, command.write);
    return { ok, printed };
  } finally {
    mock.restoreAll();
    await app.close();
  }
}
