// Gets a PDF's text, in the process that reads files. It only parses: PDF.js runs a file's scripts in its viewer alone.
import { brotliDecompressSync } from "node:zlib";
import type { OPS, PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import { joinPieces } from "./lines.ts";
import { PDF_LIMITS, type Report } from "./protocol.ts";

// PDF.js reads on past damage, and tells of it only in its log.
const DAMAGE_LOGGED = /Indexing all PDF objects|Invalid stream|ignoring errors/;
const FONT_LOGGED = /translateFont failed/;
// It is told to decode no picture, and logs each one that it passes over.
const PICTURE_LOGGED = /Image exceeded maximum allowed size/;
// A page with less text than this, and pictures on this share of it, counts as a scan.
const SPARSE_CHARS = 300;
const SCAN_SHARE = 0.4;

/** What is read of a form's field, or of a text box that was put on the page. */
interface Annotation {
  subtype: string;
  hidden?: boolean;
  password?: boolean;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  contentsObj?: { str: string };
}

const logged = { damage: false, font: false, pictures: 0 };

/** Loads PDF.js. What it returns reads one file at a time. */
export async function loadPdfReader(
  report: (line: Report) => void,
): Promise<(data: Uint8Array, findsScans: boolean) => Promise<void>> {
  const { getDocument, OPS } = await import("unpdf/pdfjs");
  console.warn = (message: unknown): void => {
    logged.damage ||= DAMAGE_LOGGED.test(String(message));
    logged.font ||= FONT_LOGGED.test(String(message));
    if (PICTURE_LOGGED.test(String(message))) logged.pictures++;
  };
  // PDF.js leaves some rejections unhandled.
  addEventListener("unhandledrejection", (event) => event.preventDefault());
  return async (data, findsScans) => {
    logged.damage = logged.font = false;
    const task = getDocument({
      data,
      useSystemFonts: true,
      useWasm: false,
      maxImageSize: 0,
      BinaryDataFactory: CharacterMaps,
    });
    try {
      const pdf = await task.promise;
      const sparse = await reportPages(pdf, report);
      // Last, since a drawing can take long.
      for (const [page, printed] of findsScans ? sparse : []) {
        const isPicture = await isPicturePage(await pdf.getPage(page), printed, OPS).catch(() => true);
        if (!isPicture) report({ complete: page });
      }
    } catch (error) {
      report({
        problem: error instanceof Error && error.name === "PasswordException" ? "password" : "damage",
      });
    } finally {
      // Its fonts and unfinished work must not reach the next file.
      await task.destroy();
    }
  };
}

/** Returns the pages that have little text, with what is printed on them. */
async function reportPages(
  pdf: PDFDocumentProxy,
  report: (line: Report) => void,
): Promise<Map<number, string>> {
  report({ pages: pdf.numPages });
  const sparse = new Map<number, string>();
  let room: number = PDF_LIMITS.chars;
  for (let page = 1; page <= Math.min(pdf.numPages, PDF_LIMITS.pages) && room >= 0; page++) {
    const texts = await pdf.getPage(page).then(textsOf).catch(() => undefined);
    logged.damage ||= !texts;
    const text = texts?.filter(Boolean).join("\n") ?? "";
    const [printed = ""] = texts ?? [];
    if (texts && printed.length < SPARSE_CHARS) sparse.set(page, printed);
    const isComplete = printed.length >= SPARSE_CHARS && text.length <= room;
    report({ text: text.slice(0, room), complete: isComplete ? page : undefined });
    room -= text.length;
  }
  if (room < 0 || pdf.numPages > PDF_LIMITS.pages) report({ problem: "length" });
  else if (logged.damage || logged.font) report({ problem: logged.damage ? "damage" : "font" });
  return sparse;
}

/** What is printed on the page, then what was filled in or typed onto it. */
async function textsOf(page: PDFPageProxy): Promise<string[]> {
  const { items } = await page.getTextContent();
  const annotations: Annotation[] = await page.getAnnotations();
  page.cleanup();
  return [joinPieces(items.filter((item) => "str" in item)), ...new Set(annotations.map(filledIn))];
}

/** Whether it shows something and has no text, or is a scan with a little text stamped on it. */
async function isPicturePage(page: PDFPageProxy, printed: string, ops: typeof OPS): Promise<boolean> {
  logged.pictures = 0;
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: 0 });
  page.cleanup();
  if (!printed) return logged.pictures > 0 || fnArray.includes(ops.constructPath);
  // A picture is a square of 1 by 1 that a transform stretches to its size.
  const saved: number[] = [];
  let [area, covered] = [1, 0];
  for (const [index, op] of fnArray.entries()) {
    if (op === ops.save) saved.push(area);
    if (op === ops.restore) area = saved.pop() ?? 1;
    if (op !== ops.transform) continue;
    const [a, b, c, d] = argsArray[index];
    area *= Math.abs(a * d - b * c);
    covered += area;
  }
  const [left = 0, bottom = 0, right = 0, top = 0] = page.view;
  return logged.pictures > 0 && covered > (right - left) * (top - bottom) * SCAN_SHARE;
}

/** Gives PDF.js the standard character maps that Chinese, Japanese and Korean fonts may count on. */
class CharacterMaps {
  static #all?: Uint8Array;

  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const { sizes, brotli } = (await import("./cmaps.json", { with: { type: "json" } })).default;
    let start = 0;
    for (const [name, size] of Object.entries(sizes)) {
      if (name === filename) {
        CharacterMaps.#all ??= brotliDecompressSync(Uint8Array.fromBase64(brotli));
        return new Uint8Array(CharacterMaps.#all.subarray(start, start + size));
      }
      start += size;
    }
    throw new Error(`${filename} is not a standard character map.`);
  }
}

function filledIn(annotation: Annotation): string {
  const { subtype, hidden, password, fieldName, alternativeText, fieldValue, contentsObj } = annotation;
  if (subtype === "FreeText") return contentsObj?.str ?? "";
  const value = [fieldValue].flat().join(", ");
  // "Off" is the value of a box that is not ticked.
  return hidden || password || !value || value === "Off" ? "" : `${alternativeText || fieldName}: ${value}`;
}
