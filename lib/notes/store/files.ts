import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { compareNames, nameKey } from "../../common/names.ts";
import type { Account } from "../model.ts";
import type { Attachment, AttachmentFiles } from "../source.ts";
import { StoredAttachment } from "./attachment.ts";
import type { Preview } from "./attachment_rows.ts";

const GENERATION = /^\d+_[0-9a-f-]+$/i;
const FILE_AREAS = ["Media", "FallbackPDFs", "FallbackImages"];
const PICTURE_TYPES = ["png", "jpg", "jpeg", "heic"];

/** Where a file belongs: in `area/id/generation/`, in `area/id/`, or in older stores as `area/id.type`. */
interface Place {
  area: string;
  id: string;
  generation?: string;
  /** The names that it may have in its own folder, the likeliest first. */
  names: string[];
  flatTypes: string[];
}

/** Finds attachments' files beside a store, and never outside its folder. */
export class StoredFiles implements AttachmentFiles {
  readonly #roots: string[][];
  readonly #rootsByArea = new Map<string, string[][]>();
  #realDir?: string;

  /** Old stores keep files at the top level, and a note moved between accounts leaves its files behind. */
  constructor(private readonly storeDir: string, own: Account) {
    const others = this.#namesIn(["Accounts"]).filter((name) => name !== own.identifier);
    this.#roots = [["Accounts", own.identifier], [], ...others.map((name) => ["Accounts", name])];
  }

  fileOf(attachment: Attachment): string | undefined {
    const hasFiles = FILE_AREAS.some((area) => this.#rootsWith(area).length > 0);
    return hasFiles && attachment instanceof StoredAttachment ? this.#first(placesOf(attachment)) : undefined;
  }

  croppedPageOf(page: Attachment): string | undefined {
    if (!(page instanceof StoredAttachment)) return undefined;
    return this.#firstPreview([{
      identifier: `${page.id}-1-${page.details.width}x${page.details.height}-0`,
    }]);
  }

  previewOf(attachment: Attachment): string | undefined {
    return attachment instanceof StoredAttachment ? this.#firstPreview(attachment.previews()) : undefined;
  }

  #firstPreview(previews: Preview[]): string | undefined {
    return this.#first(
      previews.map(({ identifier, generation }) =>
        placeOf("Previews", identifier, generation, ["Preview", "OrientedPreview"], PICTURE_TYPES)
      ),
    );
  }

  /** The generation that the store names wins; any other that is on disk is better than none. */
  #first(places: Place[]): string | undefined {
    return places.values().flatMap((place) => this.#candidates(place))
      .map((segments) => this.#existing(segments)).find((path) => path !== undefined);
  }

  *#candidates(place: Place): Generator<string[]> {
    const { area, id, generation, flatTypes } = place;
    const roots = this.#rootsWith(area);
    for (const root of generation ? roots : []) {
      const folder = [...root, area, id, generation ?? ""];
      // Where it nearly always is. Each search asks for every PDF, so this spares it a listing.
      yield [...folder, place.names[0] ?? ""];
      yield* this.#filesIn(folder, place);
    }
    for (const root of roots) {
      const folder = [...root, area, id];
      const generations = this.#namesIn(folder).filter((name) => GENERATION.test(name));
      for (const other of generations.sort(compareNames).reverse()) {
        yield* this.#filesIn([...folder, other], place);
      }
      yield* this.#filesIn(folder, place);
      for (const type of flatTypes) yield [...root, area, `${id}.${type}`];
    }
  }

  /** Looking for what is not there is slow, and a backup may lack all its files. */
  #rootsWith(area: string): string[][] {
    return this.#rootsByArea.getOrInsertComputed(
      area,
      () => this.#roots.filter((root) => this.#existing([...root, area])),
    );
  }

  #filesIn(folder: string[], { area, names }: Place): string[][] {
    const onDisk = this.#namesIn(folder);
    // On disk, a slash in a name is a colon.
    const keys = names.map((name) => nameKey(name.replaceAll("/", ":")));
    const alike = keys.flatMap((key) => onDisk.filter((other) => nameKey(other) === key));
    const files = onDisk.filter((name) => !GENERATION.test(name) && !/^\.|\.encrypted$/.test(name));
    // A media folder holds one file, whose name may have been cut, cleaned or changed since.
    const only = area === "Media" && files.length === 1 && !names[0]?.includes("/") ? files : [];
    return [...names.filter((name) => onDisk.includes(name)), ...alike, ...only].map((
      name,
    ) => [...folder, name]);
  }

  #namesIn(segments: string[]): string[] {
    const path = this.#existing(segments);
    try {
      return path ? Array.from(Deno.readDirSync(path), ({ name }) => name) : [];
    } catch {
      return [];
    }
  }

  /** The names come from synced data, so none is trusted, and neither is a symbolic link. */
  #existing(segments: string[]): string | undefined {
    if (segments.some((segment) => /^\.{0,2}$|\//.test(segment))) return undefined;
    const path = join(this.storeDir, ...segments);
    // An exception takes many times as long.
    if (!existsSync(path)) return undefined;
    try {
      this.#realDir ??= Deno.realPathSync(this.storeDir) + sep;
      return Deno.realPathSync(path).startsWith(this.#realDir) ? path : undefined;
    } catch {
      return undefined;
    }
  }
}

function placesOf({ row: { identifier }, details, kind }: StoredAttachment): Place[] {
  const { media, imageGeneration, pdfGeneration } = details;
  const original: Place[] = media
    ? [{
      area: "Media",
      id: media.identifier,
      generation: media.generation,
      names: [media.filename],
      flatTypes: [],
    }]
    : [];
  const pdf = placeOf("FallbackPDFs", identifier, pdfGeneration, ["FallbackPDF"], ["pdf"]);
  const image = placeOf("FallbackImages", identifier, imageGeneration, ["FallbackImage"], PICTURE_TYPES);
  return kind === "paper_document" ? [pdf, ...original, image] : [...original, image, pdf];
}

function placeOf(
  area: string,
  id: string,
  generation: string | undefined,
  stems: string[],
  types: string[],
): Place {
  const names = stems.flatMap((stem) => types.map((type) => `${stem}.${type}`));
  return { area, id, generation, names, flatTypes: types };
}
