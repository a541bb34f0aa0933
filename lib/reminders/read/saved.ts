import { Listing, type Reply } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { withOrigin } from "../saved/entries.ts";
import { queryWhere } from "./queries.ts";

export async function listTemplates({ source, templates }: ReadContext): Promise<Listing> {
  return Listing.of(
    await templates.all(source),
    (entry) => entry,
    {},
    (sent) => templates.rememberShown(sent),
  );
}

export async function listViews({ source, views }: ReadContext): Promise<Listing> {
  return Listing.of(await views.all(source), (entry) => entry);
}

export async function runView(context: ReadContext, args: { view_name: string }): Promise<Listing | Reply> {
  const { value, origin, warnings } = await context.views.get(context.source, args.view_name);
  context.warn(...warnings);
  return queryWhere(context, value).catch((error) => Promise.reject(withOrigin(origin, error)));
}
