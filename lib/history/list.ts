import { boundOf, parsePastDate } from "../common/dates/dates.ts";
import { cut, formatInstant, Listing, type Reply, withoutEmpty } from "../common/replies.ts";
import type { Item } from "./file.ts";
import type { HistoryContext, Look } from "./half.ts";
import { OUTCOME_UNKNOWN, type Recorded } from "./history.ts";
import { unknownOutcome } from "./obstacles.ts";

const ITEMS_SHOWN = 10;
const NAME_CHARS = 200;

export async function listChanges(
  { call, history, halves }: HistoryContext,
  { since }: { since?: string },
): Promise<Listing> {
  const zone = call.now.timeZoneId;
  const start = since === undefined
    ? -Infinity
    : boundOf(parsePastDate(since, call.now, "since"), "since", zone).epochMilliseconds;
  const changes = (await history.changes(call)).filter(({ time }) => time >= start);
  const looks = new Map<string, Look>();
  for (const [app, half] of halves) {
    if (changes.some((change) => change.app === app)) looks.set(app, await (await half()).look(call));
  }
  const visible = changes.map((change) => ({ change, look: looks.get(change.app) })).filter(isVisible);
  const warnings = [...looks.values()].flatMap((look) => look.warnings);
  return Listing.of(visible, ({ change, look }) => formatChange(change, look, zone), { warnings });
}

function isVisible(one: { change: Recorded; look?: Look }): one is { change: Recorded; look: Look } {
  const { change: { items }, look } = one;
  return look !== undefined && (items.length === 0 || items.some((item) => !look.isHidden(item)));
}

function formatChange(change: Recorded, look: Look, zone: string): Reply {
  const items = change.items.filter((item) => !look.isHidden(item));
  const open = change.items.filter((item, place) => !change.undone.has(place) && !look.isHidden(item));
  const undone = items.length > 0 && open.length === 0;
  const reason = undone ? "It has been undone." : reasonAgainst(change, open, look);
  return {
    change: change.id,
    time: formatInstant(change.time, zone),
    tool: change.tool,
    count: items.length,
    ...withoutEmpty({
      items: items.slice(0, ITEMS_SHOWN).map((item) =>
        withoutEmpty({ id: item.id, name: cut(look.nameOf(item) ?? "", NAME_CHARS) })
      ),
      outcomeUnknown: change.outcomeUnknown ||
        items.some(({ irreversible }) => irreversible === OUTCOME_UNKNOWN),
      undone,
      undoneCount: !undone && open.length < items.length && items.length - open.length,
      undoable: !reason,
      reason,
    }),
  };
}

/** Nothing while any of the items can be undone. */
function reasonAgainst({ outcomeUnknown }: Recorded, open: Item[], look: Look): string | undefined {
  const [first] = open;
  if (outcomeUnknown || !first) return unknownOutcome().message;
  return open.every((item) => look.obstacle(item)) ? look.obstacle(first)?.message : undefined;
}
