import { PRODUCT_NAME, VERSION } from "../common/product.ts";
import { dispatch } from "../mcp/dispatch.ts";
import { createServer, serveStdio } from "../mcp/server.ts";
import { killRunningPrograms } from "../system/process.ts";
import { removeAbandonedScratch, removeOwnScratch } from "../system/scratch.ts";
import { INSTRUCTIONS } from "../tools/instructions.ts";
import { type App, createApp, type Host, realHost } from "./app.ts";
import { clientConfiguration } from "./config.ts";
import { type Command, type Options, parseCommandLine, USAGE, UsageError } from "./options.ts";

/** Runs a command line and returns its exit code. */
export async function run(args: string[]): Promise<number> {
  try {
    const { command, options } = parseCommandLine(args);
    return await runCommand(command, options);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    console.error(`${error.message}\n\n${USAGE}`);
    return 2;
  }
}

function runCommand(command: Command, options: Options): Promise<number> | number {
  switch (command.name) {
    case "help":
      return print(USAGE);
    case "version":
      return print(`${PRODUCT_NAME} ${VERSION}`);
    case "serve":
      return withApp(options, async ({ toolbox }) => {
        await serveStdio(createServer(toolbox, INSTRUCTIONS));
        return 0;
      });
    case "call":
      return withApp(options, async ({ toolbox }) => {
        const { text, isError } = await dispatch(toolbox, command.tool, command.args);
        return print(text, isError ? 1 : 0);
      }, { host: { ...realHost(options), isLasting: false } });
    case "export":
      return withApp(options, async (app, _, interrupted) => {
        const { runExport } = await import("./export.ts");
        return await runExport(app, command.dir, interrupted);
      });
    case "config":
      return print(clientConfiguration(options));
    case "connect":
      return import("./connect/connect.ts").then(({ connect }) =>
        connect(command.clients, options, command.replaceOriginal)
      );
    case "disconnect":
      return import("./connect/connect.ts").then(({ disconnect }) => disconnect(command.clients));
    case "setup":
      return withApp(options, async (_, host, interrupted) => {
        const { runSetup } = await import("./setup/setup.ts");
        return await runSetup(options, host, interrupted) ? 0 : 1;
      }, { tidiesUp: true });
    case "doctor":
      return withApp(options, async ({ toolbox }, host) => {
        const { runDoctor } = await import("./doctor/doctor.ts");
        const { checkEntries } = await import("./connect/check.ts");
        return await runDoctor(toolbox, options, host, command.write, await checkEntries()) ? 0 : 1;
      });
  }
}

/**
 * However the work ends, no child process and no copy of a store outlives it. Work that `tidiesUp` when it is
 * interrupted is waited for, until a second signal.
 */
async function withApp(
  options: Options,
  work: (app: App, host: Host, interrupted: AbortSignal) => Promise<number>,
  { host = realHost(options), tidiesUp }: { host?: Host; tidiesUp?: boolean } = {},
): Promise<number> {
  removeAbandonedScratch();
  const app = createApp(options, host);
  const signalled = Promise.withResolvers<number>();
  const interruption = new AbortController();
  let signalCode: number | undefined;
  for (const [signal, code] of [["SIGHUP", 129], ["SIGINT", 130], ["SIGTERM", 143]] as const) {
    Deno.addSignalListener(signal, () => {
      if (!tidiesUp || signalCode) signalled.resolve(code);
      signalCode = code;
      interruption.abort();
    });
  }
  try {
    const code = await Promise.race([work(app, host, interruption.signal), signalled.promise]);
    return signalCode ?? code;
  } finally {
    await app.close();
    killRunningPrograms();
    removeOwnScratch();
  }
}

function print(text: string, exitCode = 0): number {
  console.log(text);
  return exitCode;
}
