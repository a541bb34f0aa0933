// The conditions that only a note's whole content answers. That is slower to read than a digest, so it waits until asked for.
import { pause } from "../../common/call.ts";
import { shortHash } from "../../common/hash.ts";
import { spanGroups } from "../document/spans.ts";
import { isTicked } from "../document/tick.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { type Content, identifierInLink, type Note } from "../model.ts";
import type { Attachment } from "../source.ts";
import type { Digest } from "./digests.ts";
import type { NoteFeature } from "./filter.ts";
import { type Library, oldestFirst, type Scope, withDigest } from "./library.ts";

const SLICE_MS = 40;
const NOTES_PER_BATCH = 100;

// Notes' own checklist flags can be stale, and attachments outlive their removal: the body decides.
const inventoriesOf = cached(inventoryOf);
const hashesOf = cached(hashIfWhole);

export async function withFeature(scope: Scope, notes: Note[], feature: NoteFeature): Promise<Note[]> {
  const found = await inventoriesOf(scope, notes, feature.endsWith("checklist") ? () => true : mayEmbed);
  return notes.filter((note) => found.get(note)?.features.includes(feature));
}

export async function linkingTo(scope: Scope, notes: Note[], target: Note): Promise<Note[]> {
  const uuid = target.identifier?.toUpperCase();
  if (!uuid) return [];
  const found = await inventoriesOf(scope, notes, mayEmbed);
  return notes.filter((note) => found.get(note)?.linked.includes(uuid));
}

/** For each of `notes` that has the same body as an older live note, the oldest such note. */
export async function originalsOf(scope: Scope, notes: Note[]): Promise<Map<Note, Note>> {
  const { library, call } = scope;
  const all = [...new Set([...library.live, ...notes])];
  // Only notes with the same title need to be read whole.
  const byTitle = Map.groupBy(await library.digestsOf(all, call), ({ title }) => title.trim());
  const found = await hashesOf(scope, all, ({ title }) => byTitle.get(title.trim())?.length !== 1);
  const oldest = new Map<string, Note>();
  const originals = new Map<Note, Note>();
  for (const [note, hash] of [...found].sort(([a], [b]) => oldestFirst(a, b))) {
    if (hash === undefined) continue;
    const original = oldest.get(hash);
    if (original) originals.set(note, original);
    else if (!library.folderOf(note).isTrash) oldest.set(hash, note);
  }
  return originals;
}

/** Gives `factOf` for those notes that `mayMatter`, and remembers it for as long as their digests last. */
function cached<Fact>(
  factOf: (content: Content, note: Note, library: Library) => Fact,
): (
  scope: Scope,
  notes: Note[],
  mayMatter: (digest: Digest, note: Note) => boolean,
) => Promise<Map<Note, Fact>> {
  const known = new WeakMap<Digest, Fact>();
  return async (scope, notes, mayMatter) => {
    const { library, call } = scope;
    const facts = new Map<Note, Fact>();
    const wanted = await withDigest(scope, notes, mayMatter);
    let sliceEnd = 0;
    for (let start = 0; start < wanted.length; start += NOTES_PER_BATCH) {
      const batch = wanted.slice(start, start + NOTES_PER_BATCH);
      const read = library.contentReaderFor(batch.filter((note) => !known.has(library.digestOf(note))));
      for (const note of batch) {
        if (performance.now() > sliceEnd) {
          await pause(call, "The query was stopped. Try again: what it has read is kept.");
          sliceEnd = performance.now() + SLICE_MS;
        }
        facts.set(
          note,
          known.getOrInsertComputed(library.digestOf(note), () => factOf(read(note), note, library)),
        );
      }
    }
    return facts;
  };
}

/** Whether a note may have a link, a table or an attachment. */
function mayEmbed({ identifiers, attached }: Digest, note: Note): boolean {
  return identifiers.length > 0 || attached !== "" || note.pending !== undefined;
}

/** `linked`: the identifiers of the notes that it links to. */
function inventoryOf(
  content: Content,
  note: Note,
  library: Library,
): { features: NoteFeature[]; linked: string[] } {
  const attachments = content.attachments.flatMap((id) => library.attachmentOf(note, id) ?? []);
  const links = attachments.flatMap(({ kind, details }) => kind === "link" ? details.url ?? "" : []);
  const features = new Set<NoteFeature>(attachments.flatMap(featureOfFile));
  for (const block of content.document.blocks) {
    const isDone = block.kind === "table" ? undefined : isTicked(block);
    if (isDone !== undefined) features.add("checklist").add(isDone ? "checklist" : "open_checklist");
    if (block.kind === "table") features.add("table");
    for (const spans of spanGroups(block)) {
      for (const { link, embed } of spans) {
        if (embed?.kind === "note_link") links.push(embed.url);
        else if (link) links.push(link);
      }
    }
  }
  if (links.length > 0) features.add("link");
  if (content.attachments.length > 0) features.add("attachment");
  return { features: [...features], linked: links.flatMap((link) => identifierInLink(link) ?? []) };
}

function featureOfFile({ kind, uti, details }: Attachment): NoteFeature | [] {
  if (kind === "picture" || kind === "drawing" || kind === "audio") return kind;
  if (kind === "gallery" || uti.endsWith(".scan")) return "scan";
  return [uti, details.media?.filename].some((name) => name?.toLowerCase().endsWith(".pdf")) ? "pdf" : [];
}

function hashIfWhole({ state, document }: Content): string | undefined {
  // A link without an address leads to a hidden note, and two such links may lead to different ones.
  const lacksPart = document.blocks.flatMap(spanGroups).flat()
    .some(({ embed }) => embed?.kind === "missing" || (embed?.kind === "note_link" && !embed.url));
  return state === "whole" && !lacksPart ? shortHash(toMarkdown(document)) : undefined;
}
