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
// What Windows and spreadsheets save. Each rarer one would only make the guess for a short file worse.
const ENCODINGS = [
  ...["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
  ...["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"],
  ...["cp932", "cp949", "gb18030", "big5hkscs", "cp850", "cp866", "mac-roman"],
];
const MAX_NAMED_RUNS = 100;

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

/** The words of a PDF or a text file. For any other file, a warning. */
export async function readFileText(
  path: string,
  uti: string,
  call: Call,
  encoding?: string,
): Promise<FileText> {
  const isPdf = uti === "com.adobe.pdf" || PDF.test(path);
  try {
    const { isFile, size } = await Deno.stat(path);
    if (!isFile || !(isPdf || TEXT_TYPE.test(uti) || TEXT_NAME.test(path))) {
      return unread("This file is neither a PDF nor plain text");
    }
    if (size > MAX_MB * 1e6) return unread(`This file is larger than ${MAX_MB} MB`);
    return await (isPdf ? pdfText(path, call) : plainText(await Deno.readFile(path), encoding));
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

async function plainText(bytes: Uint8Array, given: string | undefined): Promise<FileText> {
  const [{ chardet }, { default: iconv }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  const { encoding, confidence } = given
    ? { encoding: given, confidence: 1 }
    : chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: MAX_MB * 1e6 });
  if (!encoding) return unread("This file does not look like text (if it is, pass its encoding)");
  if (!iconv.encodingExists(encoding)) {
    throw new ToolError(
      "invalid_argument",
      `"${encoding}" is not an encoding. Try "utf-8" or "windows-1252".`,
    );
  }
  const text = iconv.decode(bytes, encoding);
  // One stray NUL in a short file passes for UTF-16 without a byte order mark.
  const isGuess = !given && (confidence < chardet.MINIMUM_THRESHOLD || encoding.startsWith("utf-16-"));
  const isDoubtful = text.includes("\ufffd") || (text !== "" && isGuess);
  const doubt = `This file was read as ${encoding}. If some letters look wrong, pass another encoding, ` +
    `such as "windows-1252" or "utf-8".`;
  return { text, warning: isDoubtful ? doubt : undefined };
}

function unread(cause: string): FileText {
  return { text: "", warning: `${cause}, so no text was read from it. It can be opened at filePath.` };
}
