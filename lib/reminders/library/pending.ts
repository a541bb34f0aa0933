import { type Extras, idKey, type Reminder } from "../model.ts";
import type { StoredExtras } from "../store/rows.ts";
import { isSame } from "./recorded.ts";

const KEPT_MS = 5 * 60_000;
/** The database counts in fractions of a second, and the daemon in whole milliseconds. */
export const ROUNDING_MS = 2;

/** The extras that a write can change. */
const WRITABLE = [
  "flagged",
  "parentId",
  "section",
  "tags",
  "links",
  "hourly",
  "urgent",
  "earlyReminders",
] as const;

/** What a write knew of the reminder, as `Library` uses these words. */
interface Knowledge {
  isCurrent: boolean;
  isStored: boolean;
}

interface Write extends Knowledge {
  extras: Extras;
  at: number;
  /** As EventKit read it back. */
  modifiedAt?: number;
  /** What the database may go on showing, by `sectionKey`. A new section leaves no modification date to go by. */
  formerSections: Extras["section"][];
}

/** Extras that were just written, remembered until the database has caught up. */
export class PendingWrites {
  readonly #writes = new Map<string, Write>();
  #sections: { listKey: string; name: string; isRemoved: boolean; at: number; storedName?: string }[] = [];
  #lastPosition = 0;

  remember(
    { id, extras, modifiedAt }: Reminder,
    { isCurrent, isStored }: Knowledge,
    formerSections: Write["formerSections"] = [],
  ): void {
    const now = Date.now();
    for (const [key, { at }] of this.#writes) {
      if (now - at < KEPT_MS) break;
      this.#writes.delete(key);
    }
    const key = idKey(id);
    const earlier = this.#writes.get(key);
    const known = WRITABLE.filter((field) => extras[field] !== undefined).map((
      field,
    ) => [field, extras[field]]);
    // Deleted first, so that the map stays in order of age.
    this.#writes.delete(key);
    this.#writes.set(key, {
      extras: {
        ...earlier?.extras,
        position: extras.position ?? earlier?.extras.position,
        ...Object.fromEntries(known),
      },
      at: now,
      modifiedAt,
      isCurrent,
      isStored,
      formerSections: [...new Set([...earlier?.formerSections ?? [], ...formerSections])],
    });
  }

  /** For a reminder that comes after all others. */
  lastPosition(): number {
    return this.#lastPosition = Math.max(Date.now(), this.#lastPosition + 1);
  }

  /** The extras of a reminder that has just been made. */
  blank(parentId: string | null = null): Extras {
    return {
      flagged: false,
      urgent: false,
      earlyReminders: [],
      parentId,
      section: null,
      tags: [],
      links: [],
      hourly: false,
      position: this.lastPosition(),
    };
  }

  /** This server's last write to the reminder, unless something else has changed it since. */
  lastWrite({ id, modifiedAt }: Reminder): Knowledge | undefined {
    const write = this.#writes.get(id.toUpperCase());
    return write?.modifiedAt === modifiedAt ? write : undefined;
  }

  /** A section that may just have been made, or has been removed. */
  rememberSection(listId: string, name: string, fate: "made" | "removed" = "made"): void {
    const [listKey, isRemoved] = [idKey(listId), fate === "removed"];
    const known = this.#sections.find((one) => one.listKey === listKey && one.name === name);
    if (known) Object.assign(known, { isRemoved, at: Date.now() });
    else this.#sections.push({ listKey, name, isRemoved, at: Date.now() });
  }

  /** The new name keeps the place of the old one. */
  rememberRenaming(listId: string, oldName: string, newName: string): void {
    const named = (name: string) =>
      this.#sections.find((one) => one.listKey === idKey(listId) && one.name === name);
    const storedName = named(oldName)?.storedName ?? oldName;
    this.rememberSection(listId, oldName, "removed");
    this.rememberSection(listId, newName);
    Object.assign(named(newName) ?? {}, { storedName });
  }

  /** The list's stored sections that are still there, and then those that the database does not show yet. */
  overSections(listKey: string, stored: string[] = []): string[] {
    this.#sections = this.#sections.filter((one) =>
      Date.now() - one.at < KEPT_MS &&
      !(one.listKey === listKey && stored.includes(one.name) !== one.isRemoved)
    );
    const behind = this.#sections.filter((one) => one.listKey === listKey);
    const made = behind.filter(({ isRemoved }) => !isRemoved);
    const kept = stored.flatMap((name) =>
      behind.some((one) => one.name === name) ? made.find((one) => one.storedName === name)?.name ?? [] : name
    );
    return [...new Set([...kept, ...made.map(({ name }) => name)])];
  }

  /** The stored extras with what is pending laid over them. A later edit in Reminders wins. */
  over(key: string, stored: StoredExtras | undefined, modifiedAt = 0): Extras {
    const write = this.#writes.get(key);
    if (!write) return stored?.extras ?? {};
    const section = sectionKey(stored?.listKey, stored?.extras.section);
    if (section !== undefined && !write.formerSections.includes(section)) delete write.extras.section;
    // A row that is behind EventKit can look the same by chance.
    const isBehind = Boolean(stored?.modifiedAt && stored.modifiedAt + ROUNDING_MS < modifiedAt);
    const isOver = Date.now() - write.at >= KEPT_MS ||
      (stored !== undefined &&
        (stored.modifiedAt > write.at || (!isBehind && shows(stored.extras, write.extras))));
    if (isOver) this.#writes.delete(key);
    // A place leaves no date either, so the database decides as soon as it has the reminder under this parent.
    const { parentId, position } = stored?.extras ?? {};
    const isPlaced = position !== undefined && parentId === write.extras.parentId;
    return { ...stored?.extras, ...(isOver ? {} : write.extras), ...isPlaced && { position } };
  }
}

/** A section of the same name in another list is another section. */
export function sectionKey(listId = "", section: Extras["section"]): Extras["section"] {
  return section && `${idKey(listId)}/${section}`;
}

function shows(stored: Extras, written: Extras): boolean {
  return WRITABLE.every((field) => written[field] === undefined || isSame(written[field], stored[field]));
}
