// The files of pictures, which Reminders keeps beside its Stores folder under the hash of their content.

const PIXEL = Uint8Array.fromBase64(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
);
const FOLDER = "../Files/Account-3F6A1D20-9C4B-4E7A-8D15-6B2E0C9F7A41/Attachments";
const saved = new Set();

/** The name follows the picture, so that each has a content of its own. */
const contentOf = (name) =>
  Uint8Array.from([...name.endsWith(".pdf") ? [] : PIXEL, ...new TextEncoder().encode(name)]);

// Loaded late, since the daemon starts often and seldom needs it.
export const pictureHash = (name) =>
  process.getBuiltinModule("node:crypto").createHash("sha512").update(contentOf(name)).digest("hex");

export function picturePath(storesDir, name) {
  return `${storesDir}/${FOLDER}/${pictureHash(name)}${/\.\w+$/.exec(name) ?? ""}`;
}

/** Each is written once, and only by the test's own process, so that a test can remove or damage it. */
export function savePictures(storesDir, { reminders }) {
  if (Deno.env.has("SIMULATED_REMINDERS")) return;
  for (const name of reminders.flatMap(({ pictures = [] }) => pictures)) {
    const path = picturePath(storesDir, name);
    if (saved.has(path)) continue;
    saved.add(path);
    Deno.mkdirSync(`${storesDir}/${FOLDER}`, { recursive: true });
    Deno.writeFileSync(path, contentOf(name));
  }
}
