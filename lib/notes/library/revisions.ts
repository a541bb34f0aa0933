import { ToolError } from "../../common/errors.ts";
import { shortHash } from "../../common/hash.ts";
import { cut } from "../../common/replies.ts";
import { spanGroups, textOf } from "../document/spans.ts";
import type { Content, Note } from "../model.ts";

const QUOTED_CHARS = 60;
const MAX_PARTS_NAMED = 5;

export function revisionOf(markdown: string): string {
  return shortHash(markdown);
}

/** Equal for two looks at a note between which it was not edited, whether by script or in the store. */
export function editStamp(modifiedAt: number | undefined, text: string): string {
  return `${Math.floor((modifiedAt ?? 0) / 1000)} ${revisionOf(text.replace(/\s/g, ""))}`;
}

/** What a note says at one moment. */
export interface Version {
  markdown: string;
  revision: string;
  /** An edit stamp that also covers table cells and link targets. */
  stamp: string;
}

export function versionOf(
  { modifiedAt }: { modifiedAt?: number },
  content: Content,
  markdown: string,
): Version {
  return { markdown, revision: revisionOf(markdown), stamp: editStamp(modifiedAt, deepHash(content)) };
}

/** Of a note's text, its table cells and its link targets. */
export function deepHash({ document: { blocks }, text }: Content): string {
  const cells = blocks.flatMap((block) => block.kind === "table" ? block.rows.flat().map(textOf) : []);
  const links = new Set(blocks.flatMap(spanGroups).flat().flatMap(({ link }) => link ?? []));
  const targets = [...links].map((link) => URL.parse(link)?.href ?? link);
  return revisionOf([text, ...cells, ...targets].join("|").replace(/\s/g, ""));
}

/** Offsets in a body's Markdown. */
type Range = [start: number, end: number];

interface Reading {
  revision: string;
  /** Absent if the caller has only written to the note, and read none of it. */
  unread?: Range[];
}

/** Remembers what this server has shown of each note, so that a replace cannot quietly undo the rest. */
export class Revisions {
  /** The revision that the caller knows. Only reading a later one whole, or replacing it, moves this past an edit. */
  readonly #known = new Map<string, Reading>();
  /** A later revision, of which only parts have been shown. */
  readonly #begun = new Map<string, Reading>();
  readonly #written = new Map<string, { revision: string; stamp: string }>();

  noteShown(note: Note, content: Content, markdown: string, shown: Range): void {
    const { id } = note;
    const revision = revisionOf(markdown);
    const known = this.#known.get(id);
    const isKnown = !known || known.revision === revision ||
      (this.#written.has(id) && this.#isCurrent(known.revision, id, versionOf(note, content, markdown)));
    const earlier = isKnown ? known : this.#begunAt(id, revision);
    const unread = without(earlier?.unread ?? [[0, markdown.length]], shown);
    this.#begun.delete(id);
    (isKnown || unread.length === 0 ? this.#known : this.#begun).set(id, { revision, unread });
  }

  /** `base` is what the write built on, unless the caller gave the whole body. Building on text does not show it. */
  noteWritten(id: string, version: Version, base?: { note: Note; version: Version }): void {
    const { revision, stamp } = version;
    const known = base && this.#known.get(base.note.id);
    if (!base) this.#known.set(id, { revision, unread: [] });
    else if (known && !this.#isCurrent(known.revision, base.note.id, base.version)) {
      this.#known.set(id, known);
    } else {
      const unread = known?.unread && carriedOver(known.unread, base.version.markdown, version.markdown);
      this.#known.set(id, { revision, unread });
    }
    if (base?.version !== version) this.#written.set(id, { revision, stamp });
  }

  require(expected: string, note: Note, version: Version): void {
    if (this.#isCurrent(expected, note.id, version)) return;
    throw new ToolError(
      "conflict",
      `"${note.name}" has changed since revision ${expected}. ` +
        "Read all of it again with notes_get, and make the change to what it says now.",
    );
  }

  requireSeen(note: Note, version: Version): void {
    const known = this.#known.get(note.id);
    if (known) this.require(known.revision, note, version);
  }

  /** What replacing `version` with `replacement` takes away that the caller was never shown. */
  unseenWarnings({ id }: Note, version: Version, replacement: string): string[] {
    const { markdown } = version;
    const known = this.#known.get(id);
    const isKnown = !known || this.#isCurrent(known.revision, id, version);
    const unread = (isKnown ? known : this.#begunAt(id, version.revision))?.unread;
    const wayBack = "previousVersion, in the trash, has the old text.";
    if (!unread) {
      return isKnown
        ? []
        : [`The note was edited after it was last read, and that edit was replaced unread. ${wayBack}`];
    }
    const lost = unread.filter((range) => !replacement.includes(markdown.slice(...range).trim()));
    if (lost.length === 0) return [];
    const size = lost.reduce((sum, [start, end]) => sum + end - start, 0);
    const parts = lost.slice(0, MAX_PARTS_NAMED).map(([start, end]) =>
      `from offset ${start} to ${end} ("${cut(markdown.slice(start, end).trim(), QUOTED_CHARS)}…")`
    );
    return [
      `${size} of the old body's ${markdown.length} characters were never read, and are gone from the note. ` +
      `The unread part ran ${parts.join(", and ")}. ${wayBack}`,
    ];
  }

  /** Notes may store a write a little otherwise than foreseen. Its revision holds until the next edit. */
  #isCurrent(revision: string, id: string, version: Version): boolean {
    const written = this.#written.get(id);
    return revision === version.revision ||
      (written?.revision === revision && written.stamp === version.stamp);
  }

  #begunAt(id: string, revision: string): Reading | undefined {
    const begun = this.#begun.get(id);
    return begun?.revision === revision ? begun : undefined;
  }
}

function without(ranges: Range[], [from, to]: Range): Range[] {
  return ranges.flatMap(([start, end]): Range[] => [[start, Math.min(end, from)], [Math.max(start, to), end]])
    .filter(([start, end]) => start < end);
}

/** Where ranges of `before` lie in `after`, taking the two to differ in one place. */
function carriedOver(ranges: Range[], before: string, after: string): Range[] {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const moved = (offset: number): number =>
    offset <= same ? offset : Math.max(same, offset + after.length - before.length);
  return ranges.map(([start, end]): Range => [moved(start), moved(end)]).filter(([start, end]) =>
    start < end
  );
}
