import type { Reply } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { formatFamily, formatFamilyPage } from "../format/family.ts";
import { findFamily } from "../library/lookup.ts";

export async function getReminder(
  { call, source, longBodies }: ReadContext,
  { identifier, offset = 0 }: { identifier: string; offset?: number },
): Promise<Reply> {
  const previous = longBodies.previous(identifier);
  if (previous) {
    return formatFamilyPage(previous, offset, ["This is how it was before it was deleted or replaced."]);
  }
  const { reminder, library } = await findFamily(source, identifier, "open");
  const family = formatFamily(reminder, library.subtasksOf([reminder]), call.now.timeZoneId);
  const page = formatFamilyPage(family, offset, library.warnings());
  longBodies.rememberRead(family.shown, offset, page);
  return page;
}
