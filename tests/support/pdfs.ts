// PDFs made by hand, after ISO 32000-1: sound ones, and ones made to do harm.
import { Buffer } from "node:buffer";
import { constants, deflateRawSync, deflateSync } from "node:zlib";

export const FONT = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>";
const bytesOf = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, "latin1")));

/** Objects are numbered from 1, and the first is the catalog. */
export function pdfOfObjects(objects, trailer = "") {
  const parts = [bytesOf("%PDF-1.7\n")];
  let [size, table] = [parts[0].length, "0000000000 65535 f \n"];
  for (const [index, object] of objects.entries()) {
    table += `${String(size).padStart(10, "0")} 00000 n \n`;
    parts.push(bytesOf(`${index + 1} 0 obj\n`, object, "\nendobj\n"));
    size += parts.at(-1).length;
  }
  const count = objects.length + 1;
  const end = `trailer\n<< /Size ${count} /Root 1 0 R ${trailer} >>\nstartxref\n${size}\n%%EOF\n`;
  return new Uint8Array(bytesOf(...parts, `xref\n0 ${count}\n${table}${end}`));
}

export function stream(content, entries = "") {
  return bytesOf(`<< /Length ${content.length} ${entries} >>\nstream\n`, content, "\nendstream");
}

export function textStream(text) {
  return stream(`BT /F 4 Tf 5 TL 9 780 Td ${text.split("\n").map((line) => `(${line}) '`).join(" ")} ET`);
}

/** A page for each text or content stream. `more` objects follow the catalog and the page tree, from 3. */
export function pdfOf(pages, { catalog = "", trailer, more = [], resources = FONT } = {}) {
  const at = (index) => 3 + more.length + 2 * index;
  return pdfOfObjects([
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${
      pages.map((_, index) => `${at(index)} 0 R`).join(" ")
    }] >>`,
    ...more,
    ...pages.flatMap((page, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] ${resources} /Contents ${at(index) + 1} 0 R >>`,
      typeof page === "string" ? textStream(page) : page,
    ]),
  ], trailer);
}

export function encryptedPdf() {
  const key = `<${"ab".repeat(32)}>`;
  return pdfOf(["secret"], {
    more: [`<< /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`],
    trailer: "/Encrypt 3 0 R /ID [<01> <01>]",
  });
}

/** A few kilobytes that inflate to 4 GB of spaces. */
export function bombStream() {
  const megabyte = deflateRawSync(Buffer.alloc(1e6, " "), { finishFlush: constants.Z_FULL_FLUSH });
  const inner = Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(4_000).fill(megabyte), Buffer.of(3, 0)]);
  return stream(deflateSync(inner), "/Filter [/FlateDecode /FlateDecode]");
}

/** Its second page draws a form that draws another ten times, and so on, twelve deep. */
export function endlessPdf() {
  const drawing = (number) => `/Resources << /XObject << /X ${number} 0 R >> >>`;
  const form = (content, entries) => stream(content, `/Subtype /Form /BBox [0 0 9 9] ${entries}`);
  const forms = Array.from({ length: 12 }, (_, index) => form("/X Do ".repeat(10), drawing(index + 4)));
  return pdfOf(["first page", stream("/X Do")], {
    more: [...forms, form("BT /F 4 Tf (x) Tj ET", FONT)],
    resources: FONT.replace("/Font", "/XObject << /X 3 0 R >> /Font"),
  });
}

export function loopingPdf() {
  return pdfOfObjects(["<< /Type /Catalog /Pages 2 0 R >>", "<< /Type /Pages /Count 1 /Kids [2 0 R] >>"]);
}

/** Each of its pages is the same one. */
export function millionPagePdf() {
  const page = `<< /Type /Page /MediaBox [0 0 612 792] ${FONT} /Contents 4 0 R >>`;
  return pdfOfObjects([
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count 1000000 /Kids [${"3 0 R ".repeat(1e6)}] >>`,
    page,
    textStream("again"),
  ]);
}

/** A PDF whose one line is in a font that is not embedded, and counts on a standard character map. */
export function cjkPdf(map, ordering, hex) {
  const resources =
    `/Resources << /Font << /F << /Subtype /Type0 /BaseFont /CJK /Encoding /${map} /DescendantFonts [
    << /Subtype /CIDFontType0 /BaseFont /CJK /FontDescriptor << /FontName /CJK /Flags 4 >>
    /CIDSystemInfo << /Registry (Adobe) /Ordering (${ordering}) /Supplement 2 >> >>] >> >> >>`;
  return pdfOf([stream(`BT /F 9 Tf 50 700 Td <${hex}> Tj ET`)], { resources });
}

/** What draws a grey picture of this size, in points. */
export function picture(width = 612, height = 792) {
  return `q ${width} 0 0 ${height} 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID aaaa EI Q `;
}

/** A page for each list of `[text, x, style]`. A glyph is half as wide as its size, and they run left to right. */
export function typesetPdf(pages, { turn = "" } = {}) {
  const glyphs = [...new Set(pages.flat().flatMap(([text]) => [...text]))];
  const hex = (number, digits) => number.toString(16).padStart(digits, "0");
  const code = (glyph) => hex(glyphs.indexOf(glyph) + 33, 2);
  const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${glyphs.length} beginbfchar
    ${
    glyphs.map((glyph) => `<${code(glyph)}> <${hex(glyph.charCodeAt(0), 4)}>`).join(" ")
  } endbfchar endcmap`;
  const font = (name) =>
    `<< /Subtype /Type1 /BaseFont /${name} /FirstChar 33 /Widths [${
      "500 ".repeat(glyphs.length)
    }] /ToUnicode 3 0 R >>`;
  const drawn = ([text, x, { bold = false, size = 10, up = 0, rise = 0 } = {}]) =>
    `BT /${bold ? "B" : "F"} ${size} Tf ${rise} Ts ${x} ${300 + up} Td <${
      [...text].map(code).join("")
    }> Tj ET`;
  return pdfOf(pages.map((runs) => stream(`${turn} ${runs.map(drawn).join(" ")}`)), {
    more: [stream(map)],
    resources: `/Resources << /Font << /F ${font("Helvetica")} /B ${font("Helvetica-Bold")} >> >>`,
  });
}

/** The reply of a search once every file has been read, however slow the machine is. */
export async function searchFiles(server, query, args = {}) {
  for (let tries = 0; tries < 100; tries++) {
    const reply = await server.call("notes_search", { query, ...args });
    if (!reply.unsearched) return reply;
  }
  throw new Error("Some files stay unsearched.");
}
