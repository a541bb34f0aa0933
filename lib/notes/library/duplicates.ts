import { spanGroups } from "../document/spans.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import type { Content, Note } from "../model.ts";
import { ContentCache, fromContent } from "./content_cache.ts";
import { revisionOf } from "./revisions.ts";
import type { Scope } from "./selection.ts";

const revisions = new ContentCache(fromContent(revisionIfWhole));

/** For each of `notes` that has the same body as an older live note, the oldest such note. */
export async function originalsOf(scope: Scope, notes: Note[]): Promise<Map<Note, Note>> {
  const { library, call } = scope;
  const all = [...new Set([...library.live, ...notes])];
  // Only notes with the same title need to be read whole.
  const byTitle = Map.groupBy(await library.digestsOf(all, call), ({ title }) => title.trim());
  const found = await revisions.factsOf(scope, all, ({ title }) => byTitle.get(title.trim())?.length !== 1);
  const oldest = new Map<string, Note>();
  const originals = new Map<Note, Note>();
  for (const [note, revision] of [...found].sort(([a], [b]) => oldestFirst(a, b))) {
    if (revision === undefined) continue;
    const original = oldest.get(revision);
    if (original) originals.set(note, original);
    else if (!library.folderOf(note).isTrash) oldest.set(revision, note);
  }
  return originals;
}

function revisionIfWhole({ state, document }: Content): string | undefined {
  const lacksPart = document.blocks.flatMap(spanGroups).flat().some(({ embed }) => embed?.kind === "missing");
  return state === "whole" && !lacksPart ? revisionOf(toMarkdown(document)) : undefined;
}

function oldestFirst(a: Note, b: Note): number {
  return (a.createdAt ?? 0) - (b.createdAt ?? 0) || a.key - b.key;
}
