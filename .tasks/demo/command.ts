import { ROOT } from "../programs.ts";

/** The command that runs one of the demo's programs. */
export function demoCommand(name: "serve" | "tour"): string[] {
  return [Deno.execPath(), "run", "-A", "--config", `${ROOT}deno.json`, `${ROOT}.tasks/demo/${name}.ts`];
}
