import { attachmentsIn } from "../../../simulated_mac/notes/content.ts";
import { openNotes } from "../../../support/notes.ts";

export const GROCERIES = {
  title: "Groceries",
  folder: "Home",
  pinned: true,
  lines: [{ style: "heading", text: "For the weekend" }, { tag: "food" }, { done: true, text: "eggs" }, {
    done: false,
    text: "bread",
  }],
};

export const LIBRARY = {
  accounts: ["icloud", "local", "mail"],
  notes: [
    GROCERIES,
    { title: "Trip", lines: ["Photos from the coast", { image: "beach.png" }] },
    { title: "Plain", lines: ["Nothing but words"] },
    { title: "Budget", lines: ["Costs this month", { table: [["Item", "Cost"], ["Rent", "900"]] }] },
    { title: "Chores", account: "local", lines: [{ done: false, text: "sweep the floor" }] },
    { title: "Secret", locked: true, lines: ["The code"] },
  ],
};

/** A Mac that has been through setup. */
export function openSetUp(library = LIBRARY, { shortcuts, ...options } = {}) {
  return openNotes(library, { shortcuts: { setUp: true, ...shortcuts }, ...options });
}

/** The same test on macOS 26 and 27. */
export function testBoth(name, test, { library, ...options } = {}) {
  for (const macOS of [26, 27]) {
    Deno.test(`${name} (macOS ${macOS})`, async () => {
      await using notes = await openSetUp(library, {
        ...options,
        shortcuts: { macOS, ...options.shortcuts },
      });
      await test(notes);
    });
  }
}

export const tagsOf = ({ paragraphs }) => attachmentsIn(paragraphs).flatMap(({ tag }) => tag ?? []);
export const itemsOf = ({ paragraphs }) =>
  paragraphs.filter(({ style }) => style === "checklist").map(({ done, spans }) =>
    `${done ? "x" : "o"} ${spans[0].text}`
  );
export const said = ({ warnings = [] }) => warnings.join("\n");
