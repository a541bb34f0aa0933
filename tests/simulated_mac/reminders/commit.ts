// How the TypeScript daemon saves, with the faults that a test can plan.
import { Failure, refusal } from "./event_kit.ts";
import { saveState } from "./state.ts";

export const folder = Deno.env.get("SIMULATED_REMINDERS");

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function failureOf(error) {
  if (!(error instanceof Failure)) throw error;
  return { kind: error.kind, message: error.message, ...error.details };
}

export async function commit(state) {
  state.commits++;
  await misbehave("commit");
  saveState(folder, state);
  // The Swift daemon sees that the library changed despite the error.
  await misbehave("committed").catch((error) => {
    throw new Failure("unknown", error.message);
  });
}

/** Acts out the fault that a test has planned for this step, once. */
export async function misbehave(step) {
  const file = `${folder}/fault-${step}`;
  const fault = await Deno.readTextFile(file).catch(() => undefined);
  if (fault === undefined) return;
  if (fault.startsWith("-")) return Deno.writeTextFileSync(file, fault.slice(1));
  Deno.removeSync(file);
  if (fault === "error") throw refusal(5);
  if (fault === "hang") await sleep(3_600_000);
  else if (fault === "garbage") console.log("CoreData: annotation: not JSON");
  else Deno.exit(70);
}
