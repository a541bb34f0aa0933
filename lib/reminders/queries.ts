import type { Call } from "../common/call.ts";
import { fold, queryTerms, titleScorer } from "../common/fold.ts";
import { Listing, type Reply, withoutEmpty } from "../common/replies.ts";
import { familyOf, familyPage } from "./family.ts";
import type { Selector } from "./filter.ts";
import type { Library } from "./library.ts";
import type { LongBodies } from "./long_bodies.ts";
import type { Filter, Reminder } from "./model.ts";
import { type Order, sorted } from "./order.ts";
import { showReminder } from "./show.ts";

const VIEWS = {
  today: { completed: false, due_after: "yesterday", due_before: "tomorrow" },
  planned: { completed: false, due_after: "today" },
  overdue: { completed: false, due_before: "today" },
  urgent: { completed: false, priority_at_most: 4 },
  flagged: { completed: false, flagged: true },
  completed: { completed: true },
} satisfies Record<string, Filter>;

/** The tools that read reminders. */
export class Queries {
  constructor(
    private readonly library: Library,
    private readonly selector: Selector,
    private readonly longBodies: LongBodies,
  ) {}

  async list(list: string | undefined, withCompleted: boolean, order: Order, call: Call): Promise<Listing> {
    const reading = await this.library.readList(list, call, !withCompleted);
    return listing(sorted(reading.reminders, order, call.now.timeZoneId), call, {
      warnings: reading.warnings(),
    });
  }

  async get(identifier: string, offset: number, call: Call): Promise<Reply> {
    const previous = this.longBodies.previous(identifier);
    if (previous) {
      return familyPage(previous, offset, ["This is how it was before it was deleted or replaced."]);
    }
    const found = await this.library.findWithFamily(identifier, "open", call);
    const family = familyOf(found, call.now.timeZoneId);
    const page = familyPage(family, offset, found.reading.warnings());
    this.longBodies.noteRead(family.shown, offset, page);
    return page;
  }

  /** Matches in the name come first, then open reminders, then exact names, then the latest changed. */
  async search(query: string, call: Call): Promise<Listing> {
    const terms = queryTerms(query);
    const holdsAll = (...texts: string[]): boolean => {
      const folded = fold(texts.join("\0"));
      return terms.every((term) => term.indexIn(folded) >= 0);
    };
    const reading = await this.library.read({}, call);
    const matches = reading.reminders.filter(({ title, notes = "", listName, extras: { tags = [] } }) =>
      holdsAll(title, notes, listName, ...tags.map((tag) => `#${tag}`))
    );
    const score = titleScorer(query);
    const ranked = sorted(matches, "modified_desc", call.now.timeZoneId)
      .map((reminder) => ({
        reminder,
        rank: (holdsAll(reminder.title) ? 0 : 2) + Number(reminder.completed),
        score: score(fold(reminder.title)),
      }))
      .sort((a, b) => a.rank - b.rank || b.score - a.score);
    return listing(ranked.map(({ reminder }) => reminder), call, { warnings: reading.warnings() });
  }

  async view(view: keyof typeof VIEWS, list: string | undefined, call: Call): Promise<Listing> {
    const { matches, warnings } = await this.selector.select({ ...VIEWS[view], list }, call);
    const order = view === "completed" ? "completed_desc" : "due_asc";
    return listing(sorted(matches, order, call.now.timeZoneId), call, { warnings });
  }

  async where(filter: Filter, call: Call, remarks: string[] = []): Promise<Listing> {
    const { matches, dates, warnings } = await this.selector.select(filter, call);
    const extra = { ...dates, warnings: [...remarks, ...warnings] };
    return listing(sorted(matches, "due_asc", call.now.timeZoneId), call, extra);
  }

  async count(filter: Filter, call: Call): Promise<Reply> {
    const { matches, dates, doubts } = await this.selector.select(filter, call);
    return { count: matches.length, ...dates, ...withoutEmpty({ warnings: doubts }) };
  }
}

function listing(reminders: Reminder[], call: Call, extra: Reply): Listing {
  return Listing.of(reminders, (reminder) => showReminder(reminder, call.now.timeZoneId), extra);
}
