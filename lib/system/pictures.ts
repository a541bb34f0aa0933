import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Picture } from "../common/replies.ts";
import { readImageHeader } from "./image_header.ts";
import { runProgram } from "./process.ts";
import { scratchFolder } from "./scratch.ts";

// As base64 this fits the smallest result that clients allow.
const MAX_BYTES = 750_000;
// A longer side, or another format, is refused by models and has wedged whole conversations.
const MAX_SIDE = 8_000;
const SIDES_TO_TRY = [1_568, 1_024, 640];

/** A file as a picture that a model accepts, converted or shrunk with `sips` if need be; or why not. */
export async function loadPicture(path: string, kill: AbortSignal): Promise<Picture | { whyNot: string }> {
  const asItIs = await acceptable(path);
  if (asItIs) return asItIs;
  const need = "it is not a JPEG, PNG, GIF or WebP under 750 KB and 8,000 pixels";
  using folder = scratchFolder();
  const converted = join(folder.path, "picture.jpg");
  // sips would enlarge a picture that is smaller than the side it is given.
  const longest = await longestSide(path, kill);
  for (const side of new Set(SIDES_TO_TRY.map((side) => Math.min(side, longest)))) {
    const whyNot = await convertToJpeg(path, converted, kill, side);
    if (whyNot) return { whyNot: `${need}, and ${whyNot}` };
    const picture = await acceptable(converted);
    if (picture) return picture;
  }
  return { whyNot: `${need}, and sips could not make it small enough` };
}

/** Writes a picture as a JPEG, with its longest side as given or as it is. It returns why that failed. */
export async function convertToJpeg(
  path: string,
  jpeg: string,
  kill: AbortSignal,
  side?: number,
): Promise<string | undefined> {
  const size = side ? ["75", "-Z", String(side)] : ["90"];
  const args = ["-s", "format", "jpeg", "-s", "formatOptions", ...size, path, "--out", jpeg];
  const exit = await runProgram("sips", args, { kill }).catch(() => undefined);
  if (!exit) return "sips, which converts pictures on a Mac, is not available";
  return exit.success && existsSync(jpeg) ? undefined : "sips could not convert it";
}

/** Infinity if it cannot be told. */
async function longestSide(path: string, kill: AbortSignal): Promise<number> {
  const header = await Deno.readFile(path).then(readImageHeader, () => undefined);
  if (header) return header.longestSide || Infinity;
  const args = ["-g", "pixelWidth", "-g", "pixelHeight", path];
  const exit = await runProgram("sips", args, { kill }).catch(() => undefined);
  const sides = Array.from(
    exit?.stdout.matchAll(/^ +pixel(?:Width|Height): (\d+)/gm) ?? [],
    ([, side]) => Number(side),
  );
  return Math.max(0, ...sides) || Infinity;
}

async function acceptable(path: string): Promise<Picture | undefined> {
  try {
    if ((await Deno.stat(path)).size >= MAX_BYTES) return undefined;
    const bytes = await Deno.readFile(path);
    const header = readImageHeader(bytes);
    return header && header.longestSide <= MAX_SIDE ? { bytes, mimeType: header.mimeType } : undefined;
  } catch {
    return undefined;
  }
}
