// Preloaded into a command, this prints the command's peak memory in MiB as it ends.
import { memoryOf } from "./measure.ts";

addEventListener("unload", () => console.error(String(memoryOf(Deno.pid).peak)));
