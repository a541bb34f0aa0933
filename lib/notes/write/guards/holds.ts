// A run of the shortcut that gave no answer may still write, minutes later. Until then no server edits that note.
import { join } from "node:path";
import { z } from "zod";
import { counted, messageOf, ToolError } from "../../../common/errors.ts";
import { replaceFile } from "../../../system/atomic_file.ts";
import { RESULTS } from "../../app/protocol.ts";
import { subjectOf } from "../../app/refusals.ts";
import type { WriteContext } from "../../context.ts";
import { trashIdsOf } from "../../library/rivals.ts";
import type { Note } from "../../model.ts";
import { shows, textEffect } from "./effect.ts";
import { expectation } from "./expectation.ts";
import { learnFrom } from "./learn.ts";

const FILE_NAME = "holds.json";
const HOLD_MS = 10 * 60_000;

const effect = z.discriminatedUnion("kind", [
  textEffect,
  z.object({ kind: z.literal("pin"), pinned: z.boolean(), rowVersion: z.number() }),
  /** A new note in its place. Without `knownIds` it has another title, and only time ends the hold. */
  z.object({ kind: z.literal("copy"), knownIds: z.array(z.string()).optional() }),
]);
const hold = z.object({ id: z.string(), since: z.number(), effect });
const holdsFile = z.object({ version: z.literal(1), holds: z.array(hold) });
export type Effect = z.infer<typeof effect>;
type Hold = z.infer<typeof hold>;

export async function requireNoHold(context: WriteContext, note: Note): Promise<void> {
  const held = (await readHolds(context)).find(({ id }) => id === note.id);
  if (!held) return;
  if (await hasLanded(context, note, held.effect)) return release(context, note);
  const minutes = Math.ceil((held.since + HOLD_MS - context.call.now.epochMilliseconds) / 60_000);
  throw new ToolError(
    "conflict",
    `${
      subjectOf(note)
    } was left as it is, because an earlier change to it has an unknown outcome and may still ` +
      `arrive. It can be edited once that shows, or in ${
        counted(minutes, "minute")
      }. See whether Shortcuts is asking something.`,
  );
}

/** The hold is saved first, so that it outlasts a server that is killed. Only `outcome_unknown` leaves it. */
export async function whileHeld<T>(
  context: WriteContext,
  note: Note,
  effect: Effect,
  work: () => Promise<T>,
): Promise<T> {
  const since = context.call.now.epochMilliseconds;
  await saveHolds(context, [...await readHolds(context), { id: note.id, since, effect }]).catch((error) => {
    throw new ToolError(
      "unavailable",
      `${FILE_NAME} could not be saved in ${context.dataDir} (${messageOf(error)}). ` +
        "Free some disk space, or give a writable folder with --data-dir.",
    );
  });
  const result = await work().catch(async (error) => {
    if (!(error instanceof ToolError)) throw error;
    if (error.code !== "outcome_unknown") await release(context, note);
    throw error;
  });
  await release(context, note);
  return result;
}

async function hasLanded(context: WriteContext, note: Note, effect: Effect): Promise<boolean> {
  const { library, app, call } = context;
  if (effect.kind === "pin") {
    const stored = library.store.catalog.notes.find(({ id }) => id === note.id);
    return stored?.pinned === effect.pinned && stored.version !== effect.rowVersion;
  }
  const request = { op: "survey", note: expectation(library, note), trashIds: trashIdsOf(library) } as const;
  const seen = await app.read(request, RESULTS.survey, call);
  if ("refused" in seen) throw learnFrom(context, note, seen);
  if (effect.kind === "text") return shows(seen.note.plaintext, effect);
  return seen.namesakes.some(({ id }) => effect.knownIds?.includes(id) === false);
}

/** A hold that cannot be taken away runs out. */
async function release(context: WriteContext, note: Note): Promise<void> {
  await saveHolds(context, (await readHolds(context)).filter(({ id }) => id !== note.id)).catch(() => {});
}

/** Only ever under the write lock. */
async function readHolds({ dataDir, call }: WriteContext): Promise<Hold[]> {
  const holds = await Deno.readTextFile(join(dataDir, FILE_NAME))
    .then((text) => holdsFile.parse(JSON.parse(text)).holds).catch(() => []);
  // A clock that was set back must not make a hold last.
  return holds.filter(({ since }) => Math.abs(call.now.epochMilliseconds - since) < HOLD_MS);
}

function saveHolds({ dataDir }: WriteContext, holds: Hold[]): Promise<void> {
  const path = join(dataDir, FILE_NAME);
  if (holds.length === 0) return Deno.remove(path);
  return replaceFile(path, new TextEncoder().encode(JSON.stringify({ version: 1, holds })), 0o600);
}
