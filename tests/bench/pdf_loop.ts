// The least that gets the text of PDFs: the yardstick for searching them. It prints its CPU time, in ms.
import process from "node:process";
import { getDocument } from "unpdf/pdfjs";

for (const path of Deno.args) {
  const task = getDocument({ data: Deno.readFileSync(path), useSystemFonts: true, verbosity: 0 });
  const pdf = await task.promise;
  let text = "";
  for (let page = 1; page <= pdf.numPages; page++) {
    text += (await (await pdf.getPage(page)).getTextContent()).items.map(({ str }) => str).join("");
  }
  if (!text) throw new Error(`${path} has no text.`);
  await task.destroy();
}
const { user, system } = process.cpuUsage();
console.log(String((user + system) / 1_000));
