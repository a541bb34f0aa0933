// A run of the shortcut that gave no answer may still write, minutes later. Until then no server edits that note.
import { join } from "node:path";
import * as z from "zod";
import { asToolError, counted, messageOf, ToolError } from "../../common/errors.ts";
import { replaceFile } from "../../system/atomic_file.ts";
import { RESULTS } from "../app/protocol.ts";
import { subjectOf } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { bare, marksIn } from "../document/plain_text.ts";
import type { Library } from "../library/library.ts";
import type { Note } from "../model.ts";
import { trashIdsOf } from "./address.ts";
import { expectation } from "./guards.ts";
import { Salt } from "./stamps.ts";

const FILE_NAME = "holds.json";
export const HOLD_MS = 10 * 60_000;

/** How a write shows in the plain text, where a tag, table or attachment is one mark. It holds no words. */
const ofText = z.object({
  kind: z.literal("text"),
  ending: z.object({ length: z.int(), hash: z.string().optional(), salt: z.int().optional() }).optional(),
  minMarks: z.int().optional(),
  maxMarks: z.int().optional(),
});
/** What to know a late write by. */
const sign = z.discriminatedUnion("kind", [
  ofText,
  z.object({ kind: z.literal("pin"), pinned: z.boolean(), rowVersion: z.number() }),
  /** A new note in its place. Without `knownIds` it has another title, and only time ends the hold. */
  z.object({ kind: z.literal("copy"), knownIds: z.array(z.string()).optional() }),
]);
const hold = z.object({ id: z.string(), since: z.number(), effect: sign });
const holdsFile = z.object({ version: z.literal(1), holds: z.array(hold) });
type TextSign = z.infer<typeof ofText>;
type Sign = z.infer<typeof sign>;
type Hold = z.infer<typeof hold>;

export async function requireNoHold(context: WriteContext, note: Note): Promise<void> {
  // Earlier releases kept them in the data folder.
  for (const dir of [context.sharedDir, context.dataDir]) {
    const held = (await readHolds(context, dir)).find(({ id }) => id === note.id);
    if (!held) continue;
    if (!await hasLanded(context, note, held.effect)) {
      const minutes = Math.ceil((held.since + HOLD_MS - context.call.now.epochMilliseconds) / 60_000);
      throw new ToolError(
        "conflict",
        `${
          subjectOf(note)
        } was left as it is, because an earlier change to it has an unknown outcome and may still ` +
          `arrive. It can be edited once that shows, or in ${counted(minutes, "minute")}. ` +
          "See whether Shortcuts is asking something.",
      );
    }
    await context.coolDown.start(note.id);
    await release(context, note, dir);
  }
}

/** The hold is saved first, so that it outlasts a server that is killed. Only `outcome_unknown` leaves it. */
export async function whileHeld<T>(
  context: WriteContext,
  note: Note,
  effect: Sign,
  work: () => Promise<T>,
): Promise<T> {
  const { sharedDir: dir, call } = context;
  const holds = [...await readHolds(context, dir), {
    id: note.id,
    since: call.now.epochMilliseconds,
    effect,
  }];
  await saveHolds(dir, holds).catch((error) => {
    throw new ToolError(
      "unavailable",
      `${FILE_NAME} could not be saved in ${dir} (${messageOf(error)}). Free some disk space.`,
    );
  });
  // Making a note in its place does not touch it.
  const result = await (effect.kind === "copy" ? work() : context.coolDown.after(work, note.id)).catch(
    async (error) => {
      if (asToolError(error).code !== "outcome_unknown") await release(context, note, dir);
      throw error;
    },
  );
  await release(context, note, dir);
  return result;
}

/** `marks` is negative for those that go. */
export function textSign(
  library: Library,
  note: Note,
  before: string,
  added: string,
  marks: number,
): TextSign {
  const [old, addition, salt] = [bare(before), bare(added), Salt.for(library, note)];
  // If the note ends in these words already, only its whole text tells that they were added again.
  const ending = old.endsWith(addition) ? old + addition : addition;
  return {
    kind: "text",
    ending: addition ? { length: ending.length, hash: salt.hash(ending), salt: salt.key } : undefined,
    [marks < 0 ? "maxMarks" : "minMarks"]: marks === 0 ? undefined : marksIn(before) + marks,
  };
}

export function hasMarks(plaintext: string, { minMarks = 0, maxMarks = Infinity }: TextSign): boolean {
  return marksIn(plaintext) >= minMarks && marksIn(plaintext) <= maxMarks;
}

async function hasLanded(context: WriteContext, note: Note, effect: Sign): Promise<boolean> {
  const { library, app, call } = context;
  if (effect.kind === "pin") {
    const stored = library.unfiltered.notes.find(({ id }) => id === note.id);
    return stored?.pinned === effect.pinned && stored.version !== effect.rowVersion;
  }
  const request = { op: "survey", note: expectation(library, note), trashIds: trashIdsOf(library) } as const;
  const seen = await app.read(request, RESULTS.survey, call);
  if ("refused" in seen) throw context.journal.refused(note, seen);
  if (effect.kind === "copy") return seen.namesakes.some(({ id }) => effect.knownIds?.includes(id) === false);
  const [{ plaintext }, { ending }] = [seen.note, effect];
  const hash = ending && Salt.withKey(library, ending.salt).hash(bare(plaintext).slice(-ending.length));
  return hasMarks(plaintext, effect) && (!ending || (hash !== undefined && hash === ending.hash));
}

/** A hold that cannot be taken away runs out. */
async function release(context: WriteContext, note: Note, dir: string): Promise<void> {
  await saveHolds(dir, (await readHolds(context, dir)).filter(({ id }) => id !== note.id)).catch(() => {});
}

/** Only ever under the write lock. */
async function readHolds({ call }: WriteContext, dir: string): Promise<Hold[]> {
  const holds = await Deno.readTextFile(join(dir, FILE_NAME))
    .then((text) => holdsFile.parse(JSON.parse(text)).holds).catch(() => []);
  // A clock that was set back must not make a hold last.
  return holds.filter(({ since }) => Math.abs(call.now.epochMilliseconds - since) < HOLD_MS);
}

function saveHolds(dir: string, holds: Hold[]): Promise<void> {
  const path = join(dir, FILE_NAME);
  if (holds.length === 0) return Deno.remove(path);
  return replaceFile(path, new TextEncoder().encode(JSON.stringify({ version: 1, holds })), 0o600);
}
