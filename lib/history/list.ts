import { boundOf, parsePastDate } from "../common/dates/dates.ts";
import { cut, formatInstant, Listing, type Reply, withoutEmpty } from "../common/replies.ts";
import type { Item } from "./file.ts";
import type { HistoryContext, Present } from "./app.ts";
import { OUTCOME_UNKNOWN, type Recorded } from "./history.ts";
import { unknownOutcome } from "./obstacles.ts";

const ITEMS_SHOWN = 10;
const NAME_CHARS = 200;

export async function listChanges(
  { call, history, apps }: HistoryContext,
  { since }: { since?: string },
): Promise<Listing> {
  const zone = call.now.timeZoneId;
  const start = since === undefined
    ? -Infinity
    : boundOf(parsePastDate(since, call.now, "since"), "since", zone).epochMilliseconds;
  const changes = (await history.changes(call)).filter(({ time }) => time >= start);
  const presents = new Map<string, Present>();
  for (const [app, load] of apps) {
    if (changes.some((change) => change.app === app)) presents.set(app, await (await load()).present(call));
  }
  const visible = changes.map((change) => ({ change, present: presents.get(change.app) })).filter(isVisible);
  const warnings = [...presents.values()].flatMap((present) => present.warnings);
  return Listing.of(visible, ({ change, present }) => formatChange(change, present, zone), { warnings });
}

function isVisible(
  one: { change: Recorded; present?: Present },
): one is { change: Recorded; present: Present } {
  const { change: { items }, present } = one;
  return present !== undefined && (items.length === 0 || items.some((item) => !present.isHidden(item)));
}

function formatChange(change: Recorded, present: Present, zone: string): Reply {
  const happened = (item: Item): boolean => !item.unconfirmed || present.tookEffect?.(item) !== false;
  // If nothing shows, the app may only be slow to save, so all that may have happened counts.
  const isAnyShown = change.items.some(happened);
  const counts = (item: Item): boolean => !present.isHidden(item) && (!isAnyShown || happened(item));
  const items = change.items.filter(counts);
  const open = change.items.filter((item, place) => !change.undone.has(place) && counts(item));
  const undone = items.length > 0 && open.length === 0;
  const reason = undone ? "It has been undone." : reasonAgainst(open, present);
  return {
    change: change.id,
    time: formatInstant(change.time, zone),
    tool: change.tool,
    count: items.length,
    ...withoutEmpty({
      items: items.slice(0, ITEMS_SHOWN).map((item) =>
        withoutEmpty({ id: item.id, name: cut(present.nameOf(item) ?? "", NAME_CHARS) })
      ),
      outcomeUnknown: change.outcomeUnknown ||
        change.items.some((item) =>
          !present.isHidden(item) && (item.unconfirmed || item.irreversible === OUTCOME_UNKNOWN)
        ),
      undone,
      undoneCount: !undone && open.length < items.length && items.length - open.length,
      undoable: !reason,
      reason,
    }),
  };
}

/** Nothing while any of the items can be undone. */
function reasonAgainst(open: Item[], present: Present): string | undefined {
  const [first] = open;
  if (!first) return unknownOutcome().message;
  return open.every((item) => present.obstacle(item)) ? present.obstacle(first)?.message : undefined;
}
