import type { Call } from "../common/call.ts";
import { ToolError } from "../common/errors.ts";
import { readPdf } from "./pdf/pdf.ts";
import { PDF_LIMITS, type PdfProblem } from "./pdf/protocol.ts";

export interface FileText {
  text: string;
  /** Of a PDF. */
  pages?: number;
  /** Why there is no text, or not all of it. */
  warning?: string;
}

const MAX_MB = 100;
const PDF = /\.pdf$/i;
const TEXT_TYPE = /[.-](text|source|script|source-code|json|xml|yaml|html|markdown|vcard|ics|log)$/;
const TEXT_NAME = /\.(te?xt|md|markdown|[ct]sv|json|xml|ya?ml|html?|log|vcf|ics|srt|vtt|tex|toml|ini)$/i;

const { memoryMB, seconds, pages, chars } = PDF_LIMITS;
const PDF_WARNINGS: Record<PdfProblem, string> = {
  password: "This PDF is protected by a password",
  damage: "This PDF is damaged",
  font: "This PDF uses a font that cannot be decoded",
  length: `This PDF has more than ${pages} pages or ${chars / 1e6} million characters`,
  memory: `This PDF is damaged or too large: it needs more than ${memoryMB} MB of memory`,
  time: `This PDF is damaged or too large: the time for reading it, at most ${seconds} seconds, ran out`,
  failure: "The process that reads PDFs failed",
};

/** The words of a PDF or a text file. Any other kind of file has none. */
export async function readFileText(path: string, uti: string, call: Call): Promise<FileText> {
  const isPdf = uti === "com.adobe.pdf" || PDF.test(path);
  if (!isPdf && !TEXT_TYPE.test(uti) && !TEXT_NAME.test(path)) return { text: "" };
  try {
    const { isFile, size } = await Deno.stat(path);
    if (!isFile) return { text: "" };
    if (size > MAX_MB * 1e6) return unread(`This file is larger than ${MAX_MB} MB`);
    return isPdf ? await pdfText(path, call) : plainText(await Deno.readFile(path));
  } catch (error) {
    if (error instanceof ToolError) throw error;
    return unread(
      `This file could not be opened (${error instanceof Error ? error.name : "no cause given"})`,
    );
  }
}

async function pdfText(path: string, call: Call): Promise<FileText> {
  const { text, pages, problem } = await readPdf(path, call);
  if (!text) return { pages, ...unread(problem ? PDF_WARNINGS[problem] : "This PDF has no text layer") };
  return { text, pages, warning: problem && `${PDF_WARNINGS[problem]}, so text may not hold all of it.` };
}

function plainText(bytes: Uint8Array): FileText {
  if (bytes.includes(0)) return unread("This file is not UTF-8 text");
  const text = new TextDecoder().decode(bytes);
  const isLossy = text.includes("\ufffd");
  return { text, warning: isLossy ? "Part of this file is not UTF-8, and is shown as \ufffd." : undefined };
}

function unread(cause: string): FileText {
  return { text: "", warning: `${cause}, so no text was read from it. It can be opened at filePath.` };
}
