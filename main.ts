import { run } from "./lib/cli/run.ts";
import { READ_PDF } from "./lib/system/pdf/protocol.ts";

if (Deno.args[0] === READ_PDF) {
  const { serveFiles } = await import("./lib/system/pdf/extract.ts");
  await serveFiles();
  Deno.exit(0);
}

Deno.exit(await run(Deno.args));
