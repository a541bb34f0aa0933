import { ToolError } from "../../common/errors.ts";
import { shortHash } from "../../common/hash.ts";
import { spanGroups, textOf } from "../document/spans.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import type { Content, Note } from "../model.ts";

const PARTIAL = "partial-";
const ALL = { shown: "all" } as const;
const READ_AGAIN = "Read all of it again with notes_get, and make the change to what it says now.";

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
  markdown: string = toMarkdown(content.document),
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

/** The revision of a body that the caller has not been shown whole. Taking the mark off does not give the whole one. */
export function partial(revision: string): string {
  return PARTIAL + shortHash(revision);
}

interface Reading {
  revision: string;
  /** How much of it has been shown, from its start and without a gap. */
  shown: number | "all";
  /** It has an edit that came after an earlier reading, and that may lie in the part that was not shown. */
  isOutdated?: boolean;
}

/** Remembers what this server has shown of each note, so that no replace removes text that nobody saw. */
export class Revisions {
  readonly #readings = new Map<string, Reading>();
  readonly #written = new Map<string, { revision: string; stamp: string }>();

  noteShown(note: Note, content: Content, markdown: string, [from, to]: [number, number]): void {
    const version = versionOf(note, content, markdown);
    const { shown, isOutdated } = this.#reading(note.id, version);
    const end = shown !== "all" && from <= shown ? Math.max(shown, to) : shown;
    const isWhole = end === "all" || end >= markdown.length;
    this.#readings.set(note.id, {
      revision: version.revision,
      ...isWhole ? ALL : { shown: end, isOutdated },
    });
  }

  /** `base` is what the write built on, unless the caller gave the whole body. Building on text does not show it. */
  noteWritten(id: string, { revision, stamp }: Version, base?: { id: string; version: Version }): void {
    this.#written.set(id, { revision, stamp });
    if (base && !this.#readings.has(base.id)) return;
    const { shown, isOutdated } = base ? this.#reading(base.id, base.version) : { ...ALL, isOutdated: false };
    this.#readings.set(id, { revision, shown: shown === "all" ? shown : 0, isOutdated });
  }

  /** What the reply to a write says. */
  revisionFor(id: string, version: Version): string {
    return this.#reading(id, version).shown === "all" ? version.revision : partial(version.revision);
  }

  /** For `if_revision`. That of a whole read, on any server, also shows that the caller has seen the body. */
  require(expected: string, note: Note, version: Version): void {
    const current = this.#current(note.id, version);
    if (![...current, ...current.map(partial)].includes(expected)) {
      throw new ToolError("conflict", `"${note.name}" has changed since revision ${expected}. ${READ_AGAIN}`);
    }
    if (current.includes(expected)) this.#readings.set(note.id, { revision: version.revision, ...ALL });
  }

  /** For a replace that removes some of the body. */
  requireSeen(note: Note, version: Version, force: boolean): void {
    const { shown, isOutdated } = this.#reading(note.id, version);
    if (isOutdated) {
      throw new ToolError(
        "conflict",
        `"${note.name}" has changed since it was read, and force does not help. ${READ_AGAIN}`,
      );
    }
    if (shown === "all" || force) return;
    throw new ToolError(
      "conflict",
      `Replacing the body of "${note.name}" would remove text that you have not read. Read all of it with notes_get ` +
        "first (a long one comes in parts: follow nextOffset), or use patch or mode append. " +
        "If the user wants it replaced unread, give force: true.",
    );
  }

  #reading(id: string, version: Version): Reading {
    const reading = this.#readings.get(id);
    if (reading && this.#current(id, version).includes(reading.revision)) return reading;
    return { revision: version.revision, shown: 0, isOutdated: reading !== undefined };
  }

  /** Notes may store a write a little otherwise than foreseen. Its revision holds until the next edit. */
  #current(id: string, version: Version): string[] {
    const written = this.#written.get(id);
    return written?.stamp === version.stamp ? [version.revision, written.revision] : [version.revision];
  }
}
