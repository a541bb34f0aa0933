import { spanGroups } from "../document/spans.ts";
import { type Content, identifierInLink, type Note } from "../model.ts";
import type { Attachment } from "../source.ts";
import { ContentCache, fromContent } from "./content_cache.ts";
import type { Digest } from "./digests.ts";
import type { Library } from "./library.ts";
import type { Scope } from "./selection.ts";

export type Feature = "checklist" | "open_checklist" | "table" | "link" | "attachment" | FileFeature;
type FileFeature = "picture" | "pdf" | "scan" | "drawing" | "audio";

interface Inventory {
  features: Feature[];
  /** The identifiers of the notes that it links to. */
  linked: string[];
}

// Notes' own checklist flags can be stale, and attachment rows outlive their removal: the body decides.
const inventories = new ContentCache(fromContent(inventoryOf));
const ticks = new ContentCache((library, notes) => {
  const read = library.store.ticksReaderFor(notes);
  return (note) => (note.pending ? undefined : read(note)) ?? ticksIn(library.contentOf(note));
});

export async function withFeature(scope: Scope, notes: Note[], feature: Feature): Promise<Note[]> {
  if (feature === "checklist" || feature === "open_checklist") {
    const found = await ticks.factsOf(scope, notes, () => true);
    return notes.filter((note) => found.get(note)?.some((done) => !done || feature === "checklist"));
  }
  const found = await inventories.factsOf(scope, notes, mayEmbed);
  return notes.filter((note) => found.get(note)?.features.includes(feature));
}

export async function linkingTo(scope: Scope, notes: Note[], target: Note): Promise<Note[]> {
  const uuid = target.identifier?.toUpperCase();
  if (!uuid) return [];
  const found = await inventories.factsOf(scope, notes, mayEmbed);
  return notes.filter((note) => found.get(note)?.linked.includes(uuid));
}

/** Whether a note may have a link, a table or an attachment. */
function mayEmbed({ identifiers, attached }: Digest, note: Note): boolean {
  return identifiers.length > 0 || attached !== "" || note.pending !== undefined;
}

function ticksIn({ document }: Content): boolean[] {
  return document.blocks.flatMap((block) =>
    block.kind !== "table" && block.style === "checklist" ? Boolean(block.done) : []
  );
}

function inventoryOf(content: Content, library: Library, note: Note): Inventory {
  const attachments = content.attachments.flatMap((id) => library.attachmentOf(note, id) ?? []);
  const links = attachments.flatMap(({ kind, details }) => kind === "link" ? details.url ?? "" : []);
  const features = new Set<Feature>(attachments.flatMap(featureOfFile));
  for (const block of content.document.blocks) {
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

function featureOfFile({ kind, uti, details }: Attachment): FileFeature | [] {
  if (kind === "picture" || kind === "drawing" || kind === "audio") return kind;
  if (kind === "gallery" || uti.endsWith(".scan")) return "scan";
  return [uti, details.media?.filename].some((name) => name?.toLowerCase().endsWith(".pdf")) ? "pdf" : [];
}
