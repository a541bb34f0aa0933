import { Listing, type Reply } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { blaming } from "../saved/shelf.ts";
import { filterOf } from "../saved/views.ts";
import { queryWhere } from "./queries.ts";

export async function listTemplates({ templates }: ReadContext): Promise<Listing> {
  return Listing.of(await templates.all(), (entry) => entry);
}

export async function listViews({ views }: ReadContext): Promise<Listing> {
  return Listing.of(await views.all(), (entry) => entry);
}

export async function runView(context: ReadContext, args: { view_name: string }): Promise<Listing | Reply> {
  const { value, origin, warnings } = await context.views.get(args.view_name);
  context.warn(...warnings);
  return blaming(origin, () => queryWhere(context, filterOf(value)));
}
