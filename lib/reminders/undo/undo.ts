import { asToolError, ToolError } from "../../common/errors.ts";
import { inSteps, type Steps } from "../../common/steps.ts";
import type { Undone } from "../../history/app.ts";
import type { Item } from "../../history/file.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { UndoMemory } from "../../history/memory.ts";
import { changedSince, unknownRecord } from "../../history/obstacles.ts";
import type { AppContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { hashOf, type ListItem, parseItem, type ReminderItem, type State } from "../library/recorded.ts";
import { idKey } from "../model.ts";
import { watchFiling } from "../write/filing.ts";
import { setListName } from "../write/lists.ts";
import { checkJobs, type UndoJob } from "./check.ts";
import { deletedSince, obstacleTo } from "./present.ts";
import { putBack } from "./put_back.ts";
import { undoSection } from "./section.ts";

type Filed = Pick<ReminderItem, "id" | "list" | "left" | "madeSection" | "listMade">;

// Each step reads the app anew, and then takes one request for each kind of write.
const FAMILIES_IN_A_STEP = 200;
const SECTION_LEFT =
  "All else is back, but a section that the change made may still be there. Call undo again to remove it.";

/** Undoes the items of one change. */
export async function undoItems(
  context: AppContext,
  records: ItemRecords,
  memory: UndoMemory<State>,
  items: Item[],
  record: (step: Undone[]) => Promise<void>,
): Promise<Steps<Undone>> {
  const { call, source } = context;
  const { done, failed }: Pick<Steps<Undone>, "done" | "failed"> = { done: [], failed: [] };
  const jobs: (UndoJob & { raw: Item })[] = [];
  for (const raw of items) {
    const item = parseItem(raw);
    let error = obstacleTo(raw, memory);
    if (item?.kind === "list") error ??= await undoList(context, item);
    if (item?.kind === "section") {
      error ??= await undoSection(context, item, memory.get(item.memory)?.title).then(
        () => undefined,
        asToolError,
      );
    }
    if (error || !item) failed.push({ id: raw.id, error: error ?? unknownRecord() });
    else if (item.kind === "section") done.push({ item: raw });
    else if (item.kind === "list") {
      done.push({ item: raw, did: [{ ...item, name: item.nameBefore, nameBefore: item.name }] });
    } else jobs.push({ raw, item, was: item.was && { ...item.was, ...memory.get(item.memory) } });
  }

  const families = Map.groupBy(
    jobs,
    ({ item }) => item.left?.parentId ?? item.was?.parentId ?? idKey(item.id),
  );
  const idsOf = (family: string): string[] => families.get(family)?.map(({ item }) => item.id) ?? [];
  const undone: UndoJob[] = [];
  const filed: Filed[] = [];
  const sent = await inSteps(call, [...families.keys()].map((id) => ({ id })), async (step) => {
    const own = step.flatMap(({ id }) => families.get(id) ?? []);
    // ReminderKit is asked, since the database can lag behind what the user did last.
    const library = await source.inspect(
      await source.fetch(),
      own.flatMap(({ item, was }) => [item.id, was?.parentId ?? item.id]),
      [...new Set(own.map(({ item, was }) => was?.listId ?? item.list))],
    );
    checkJobs(library, records, own);
    const returnsTo = own.filter(({ item, was, error }) => !error && (was?.listId || !item.left))
      .flatMap(({ item, was }) => library.list(was?.listId ?? item.list) ?? []);
    const noteFiling = await watchFiling(context, returnsTo);
    const edits = await putBack(context, library, own);
    await noteFiling([...edits.values()]);
    for (const { after: { id, listId }, listMade } of edits.values()) {
      filed.push({ id, list: listId, listMade: listMade?.map((name) => hashOf(id, name)) });
    }
    const ready = own.filter(({ error }) => !error);
    await reorder(context, ready, [...undone, ...ready]);
    undone.push(...ready.filter(({ error }) => !error));
    const unfinished = await removeMadeSections(context, [...undone.map(({ item }) => item), ...filed]);
    for (const job of ready) job.error ??= unfinished.get(job.item.list) ?? unfinished.get(job.was?.listId);
    const ended = own.flatMap((job): Undone | [] => {
      const [{ raw, item: { kind, id, left, modifiedBefore }, error }, { before, after } = {}] = [
        job,
        edits.get(job),
      ];
      if (error) failed.push({ id, error });
      const dates = {
        modifiedBefore: left ? before?.modifiedAt : modifiedBefore,
        modifiedAt: after?.modifiedAt,
      };
      return error ? [] : { item: raw, did: after && [{ kind, id, list: after.listId, ...dates }] };
    });
    done.push(...ended);
    await record(ended);
    return step;
  }, { size: FAMILIES_IN_A_STEP });
  return {
    done,
    failed: [...failed, ...sent.failed.flatMap(({ id, error }) => idsOf(id).map((id) => ({ id, error })))],
    remaining: sent.remaining.flatMap(idsOf),
    warnings: [...new Set([...context.warnings, ...sent.warnings])],
  };
}

/**
 * Puts the reminders of `step` back below the ones that were above them. Those of earlier steps are placed again if
 * they follow one of these.
 */
async function reorder({ app, call }: AppContext, step: UndoJob[], all: UndoJob[]): Promise<void> {
  const placed = all.filter(({ item }) => item.previousId !== undefined);
  const below = Map.groupBy(placed, ({ item }) => item.previousId);
  const [own, ids] = [new Set(step), new Set<unknown>(placed.map(({ item }) => idKey(item.id)))];
  // Each run of neighbours is walked from its top, so that none is put below one that has yet to move.
  const moves = new Map(
    placed.filter(({ item }) => !ids.has(item.previousId)).map((job) => [job, own.has(job)]),
  );
  for (const [{ item }, isMoved] of moves) {
    for (const next of below.get(idKey(item.id)) ?? []) moves.set(next, isMoved || own.has(next));
  }
  const jobs = [...moves.keys()].filter((job) => moves.get(job));
  const results = await app.kit.reorder(
    jobs.map(({ item }) => ({ id: item.id, afterId: item.previousId })),
    call,
  );
  jobs.forEach((job, index) => {
    // Where the one above it has gone since, it has no old place to go back to.
    const error = results[index]?.error;
    if (!error || error.code === "not_found" || error.code === "invalid_argument") return;
    job.error = new ToolError(
      error.code,
      `The reminder is back, but not at its old place in the list. ${error.message}`,
    );
  });
}

/** Removes the sections that were made for these reminders, unless they hold others. Returns the failures, by list. */
async function removeMadeSections(
  { call, app, source, pending }: AppContext,
  all: Filed[],
): Promise<Map<string | undefined, ToolError>> {
  const failures = new Map<string | undefined, ToolError>();
  const made = all.filter(({ madeSection, listMade }) => madeSection || listMade);
  for (const [listId, items] of Map.groupBy(made, ({ list }) => list)) {
    try {
      const stored = await source.fetch({ listId });
      const library = await source.inspect(stored, stored.reminders.map(({ id }) => id), [listId]);
      for (const title of emptySections(library, listId)) {
        const isMade = items.some(({ id, left, madeSection, listMade = [] }) =>
          [...listMade, madeSection && left?.section].includes(hashOf(id, title))
        );
        if (!isMade) continue;
        await app.kit.removeSection(listId, title, call);
        pending.rememberSection(listId, title, "removed");
      }
    } catch (error) {
      failures.set(listId, asToolError(error).adding(SECTION_LEFT));
    }
  }
  return failures;
}

function emptySections(library: Library, listId: string): string[] {
  const used = new Set(library.reminders.map(({ extras }) => extras.section));
  if (used.has(undefined)) {
    throw new ToolError("unavailable", "It cannot be read yet which sections are empty.");
  }
  return library.list(listId)?.sections?.filter((name) => !used.has(name)) ?? [];
}

/** Returns why it was left. */
async function undoList(
  context: AppContext,
  { id, name, nameBefore, wasPrivate }: ListItem,
): Promise<ToolError | undefined> {
  const { call, source, app } = context;
  const stored = await source.fetch();
  const found = stored.list(id);
  if (found?.name === nameBefore) return undefined;
  if (!found) return deletedSince("list");
  if (found.name !== name) return changedSince("The list", "has been renamed");
  const { sections, shared } = (await source.inspect(stored, [], [id])).list(id) ?? found;
  if (shared && (wasPrivate || nameBefore === undefined)) return changedSince("The list", "has been shared");
  if (nameBefore !== undefined) return void await setListName(context, stored.lists, found, nameBefore);
  if (stored.reminders.some(({ listId }) => listId === id) || sections?.length) {
    return changedSince("The list", "has got reminders or sections");
  }
  return void await app.eventKit.write({ op: "removeList", listId: id }, call);
}
