import { shortText } from "../common/fields.ts";

export { folderRef, noteFilter } from "../notes/library/filter.ts";

export const noteRef = shortText.describe("Id, link or title");
