import { RUN_MAIN, spawnServer } from "./client.ts";

/** Goes before a command. Root reads any file unless it gives up these two capabilities. */
export const UNPRIVILEGED = Deno.uid() === 0
  ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
  : [];

/** A server process that file permissions apply to, even when the tests run as root. */
export function withoutRoot(args, options) {
  return spawnServer(args, {
    ...options,
    command: [...UNPRIVILEGED, Deno.execPath(), ...RUN_MAIN],
  });
}
