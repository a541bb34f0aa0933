import type { Call } from "../common/call.ts";
import { ToolError } from "../common/errors.ts";
import { readPdf } from "./pdf/pdf.ts";
import { PDF_LIMITS, type PdfProblem } from "./pdf/protocol.ts";
import { decodeText } from "./plain_text.ts";

export interface FileText {
  text: string;
  /** Of a PDF. */
  pages?: number;
  /** Why there is no text, or not all of it. */
  warning?: string;
}

const PDF = /\.pdf$/i;
const TEXT_TYPE = /[.-](text|source|script|source-code|json|xml|yaml|html|markdown|vcard|ics|log)$/;
const TEXT_NAME = /\.(te?xt|md|markdown|[ct]sv|json|xml|ya?ml|html?|log|vcf|ics|srt|vtt|tex|toml|ini)$/i;
const MAX_NAMED_RUNS = 100;

const { fileMB, memoryMB, seconds, pages, chars } = PDF_LIMITS;
const PDF_WARNINGS: Record<PdfProblem, string> = {
  password: "This PDF is protected by a password",
  damage: "This PDF is damaged",
  font: "This PDF uses a font that cannot be decoded",
  length: `This PDF has more than ${pages} pages or ${chars / 1e6} million characters`,
  memory: `This PDF is damaged or too large: it needs more than ${memoryMB} MB of memory`,
  time: `This PDF is damaged or too large: the time for reading it, at most ${seconds} seconds, ran out`,
  failure: "The process that reads PDFs failed",
};

/** What kind of text a file of this type and name holds, if any. */
export function textKindOf(uti: string, name: string): "pdf" | "text" | undefined {
  if (uti === "com.adobe.pdf" || PDF.test(name)) return "pdf";
  return TEXT_TYPE.test(uti) || TEXT_NAME.test(name) ? "text" : undefined;
}

/** The words of a PDF or a text file. For any other file, a warning. */
export async function readFileText(
  path: string,
  uti: string,
  call: Call,
  encoding?: string,
): Promise<FileText> {
  const kind = textKindOf(uti, path);
  try {
    const { isFile, size } = await Deno.stat(path);
    if (!isFile || !kind) return unread("This file is neither a PDF nor plain text");
    if (size > fileMB * 1e6) return unread(`This file is larger than ${fileMB} MB`);
    if (kind === "pdf") return await pdfText(path, call);
    return await decodeText(await Deno.readFile(path), encoding) ??
      unread("This file does not look like text (if it is, pass its encoding)");
  } catch (error) {
    if (error instanceof ToolError) throw error;
    return unread(
      `This file could not be opened (${error instanceof Error ? error.name : "no cause given"})`,
    );
  }
}

async function pdfText(path: string, call: Call): Promise<FileText> {
  const { text, pages, unread: runs, problem } = await readPdf(path, call);
  if (!text) return { pages, ...unread(problem ? PDF_WARNINGS[problem] : "This PDF has no text layer") };
  const cause = problem && `${PDF_WARNINGS[problem]}, so text may not hold all of it.`;
  if (runs.length === 0) return { text, pages, warning: cause };
  const missed = `Little or no text was read from ${pageList(runs)}`;
  const warning = cause ? `${cause} ${missed}.` : `${missed} (scanned or drawn). Open the PDF at filePath.`;
  return { text, pages, warning };
}

/** Such as "pages 2, 3, 7-9". */
function pageList(runs: [number, number][]): string {
  const named = runs.slice(0, MAX_NAMED_RUNS).flatMap(([first, last]) =>
    last > first + 1 ? `${first}-${last}` : [...new Set([`${first}`, `${last}`])]
  ).join(", ");
  return `${/\D/.test(named) ? "pages" : "page"} ${named}${runs.length > MAX_NAMED_RUNS ? " and more" : ""}`;
}

function unread(cause: string): FileText {
  return { text: "", warning: `${cause}, so no text was read from it. It can be opened at filePath.` };
}
