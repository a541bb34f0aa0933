import { setTimeout as sleep } from "node:timers/promises";
import type { ReadContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import type { Content } from "../model.ts";
import { ExportedAttachments } from "./attachments.ts";
import type { Destination } from "./destination.ts";
import { Layout, type PlacedNote } from "./layout.ts";
import { noteFileOf } from "./note_file.ts";

// How long the export works before it shows its progress and lets Ctrl-C in.
const SLICE_MS = 100;
const NOTES_PER_BATCH = 100;

export interface Exported {
  notes: number;
  attachedFiles: number;
  /** What is missing, each with the path of its note's file. */
  gaps: { path: string; gap: string }[];
  warnings: readonly string[];
}

/** Writes every live note. If this fails or is cancelled, the caller discards the destination. */
export async function exportNotes(context: ReadContext, destination: Destination): Promise<Exported> {
  const { call, library, warnings } = context;
  const layout = new Layout(library);
  const exported: Exported = { notes: 0, attachedFiles: 0, gaps: [], warnings };
  let sliceEnd = 0;
  async function pause(): Promise<void> {
    call.progress(exported.notes, layout.notes.length);
    // A signal can go unseen through dozens of `setImmediate`s, but not through a timer.
    await sleep(0);
    call.cancelled.throwIfAborted();
    sliceEnd = performance.now() + SLICE_MS;
  }
  async function copied(): Promise<void> {
    exported.attachedFiles++;
    if (performance.now() > sliceEnd) await pause();
  }

  await pause();
  destination.begin();
  for (const { path } of layout.directories) destination.makeFolder(path);
  for (const [placed, content] of withContents(library, layout.notes)) {
    const attachments = new ExportedAttachments(library, placed, destination, copied);
    const { text, gaps } = await noteFileOf(layout, placed, content, attachments);
    destination.writeText(placed.path, text, placed.note.modifiedAt);
    exported.notes++;
    for (const gap of gaps) exported.gaps.push({ path: placed.path, gap });
    if (performance.now() > sliceEnd) await pause();
  }
  await pause();
  destination.finish();
  return exported;
}

function* withContents(library: Library, notes: PlacedNote[]): Generator<[PlacedNote, Content]> {
  for (let start = 0; start < notes.length; start += NOTES_PER_BATCH) {
    const batch = notes.slice(start, start + NOTES_PER_BATCH);
    const read = library.contentReaderFor(batch.map(({ note }) => note));
    for (const placed of batch) yield [placed, read(placed.note)];
  }
}
