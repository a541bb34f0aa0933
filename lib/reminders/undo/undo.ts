import type { ToolError } from "../../common/errors.ts";
import { inSteps, type Steps } from "../../common/steps.ts";
import type { Item } from "../../history/file.ts";
import type { Undone } from "../../history/app.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { UndoMemory } from "../../history/memory.ts";
import { changedSince, unknownRecord } from "../../history/obstacles.ts";
import type { WriteContext } from "../context.ts";
import { type ListItem, parseItem, type State } from "../library/recorded.ts";
import { idKey } from "../model.ts";
import { deleteList, renameList } from "../write/lists.ts";
import { checkJobs, type Job } from "./check.ts";
import { Current } from "./current.ts";
import { deletedSince, obstacleTo } from "./look.ts";
import { putBack } from "./put_back.ts";
import { removeMadeSections } from "./sections.ts";

// Each step reads the app anew, and then takes one request for each kind of write.
const FAMILIES_IN_A_STEP = 200;

type RecordedJob = Job & { raw: Item };

/** Undoes the items of one change. */
export async function undoItems(
  context: WriteContext,
  records: ItemRecords,
  memory: UndoMemory<State>,
  items: Item[],
): Promise<Steps<Undone>> {
  const steps: Steps<Undone> = { done: [], failed: [], remaining: [], warnings: [] };
  const jobs: RecordedJob[] = [];
  for (const raw of items) {
    const [item, obstacle] = [parseItem(raw), obstacleTo(raw, memory)];
    if (obstacle || !item) steps.failed.push({ id: raw.id, error: obstacle ?? unknownRecord() });
    else if (item.kind === "reminder") {
      jobs.push({ raw, item, was: item.was && { ...item.was, ...memory.get(item.memory) } });
    } else {
      const error = await undoList(context, item);
      const did = [{ ...item, name: item.nameBefore, nameBefore: item.name }];
      if (error) steps.failed.push({ id: raw.id, error });
      else steps.done.push({ item: raw, did });
    }
  }

  const families = Map.groupBy(
    jobs,
    ({ item }) => item.left?.parentId ?? item.was?.parentId ?? idKey(item.id),
  );
  const idsOf = (family: string): string[] => families.get(family)?.map(({ item }) => item.id) ?? [];
  const sent = await inSteps(context.call, [...families.keys()].map((id) => ({ id })), async (step) => {
    const own = step.flatMap(({ id }) => families.get(id) ?? []);
    const current = await Current.read(context, records, own.map(({ item }) => item));
    checkJobs(current, own);
    const drafts = new Map((await putBack(context, current, own)).map((draft) => [draft.before.id, draft]));
    for (const { raw, item: { kind, id, left, modifiedBefore }, error } of own) {
      const { before, after } = drafts.get(id) ?? {};
      const dates = {
        modifiedBefore: left ? before?.modifiedAt : modifiedBefore,
        modifiedAt: after?.modifiedAt,
      };
      if (error) steps.failed.push({ id, error });
      else steps.done.push({ item: raw, did: after && [{ kind, id, list: after.listId, ...dates }] });
    }
    return step;
  }, { size: FAMILIES_IN_A_STEP });
  const done = new Set(steps.done.map(({ item }) => item));
  await removeMadeSections(context, jobs.filter(({ raw }) => done.has(raw)).map(({ item }) => item));
  return {
    done: steps.done,
    failed: [
      ...steps.failed,
      ...sent.failed.flatMap(({ id, error }) => idsOf(id).map((id) => ({ id, error }))),
    ],
    remaining: sent.remaining.flatMap(idsOf),
    warnings: [...context.warnings, ...sent.warnings],
  };
}

/** Returns why it was left. */
async function undoList(
  context: WriteContext,
  { id, name, nameBefore }: ListItem,
): Promise<ToolError | undefined> {
  const { lists, reminders } = await context.source.fetch();
  const list = lists.find((one) => one.id === id);
  if (!list) return deletedSince("list");
  if (list.name !== name) return changedSince("The list", "has been renamed");
  if (nameBefore !== undefined) {
    await renameList(context, { name: id, new_name: nameBefore });
    return undefined;
  }
  const inspection = await context.app.kit.inspectIfPossible({ listIds: [id] }, context.call);
  if (reminders.some(({ listId }) => listId === id) || inspection?.lists[0]?.sections?.length) {
    return changedSince("The list", "has got reminders or sections");
  }
  await deleteList(context, { name: id, confirm: true, expect_count: 0 });
  return undefined;
}
