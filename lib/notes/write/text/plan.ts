import type { WriteContext } from "../../context.ts";
import { applyEdits, type Edit } from "../../document/apply_edits.ts";
import { whatARewriteDestroys } from "../../document/losses.ts";
import type { Document } from "../../document/model.ts";
import { finalTable, leadingRows } from "../../document/table_rows.ts";
import { needsShortcut } from "../in_place/confirm_in_store.ts";
import { editsOf, type UpdateArgs } from "./edits.ts";
import type { Target } from "./rewrite.ts";

/** How an update changes the text: by a rewrite, by an append after that, by both or not at all. */
export interface TextPlan {
  rewrite: Edit[];
  append?: Document;
  /** The shortcut can append. */
  isInPlace?: boolean;
}

export async function planText(
  context: WriteContext,
  { note, content }: Target,
  args: UpdateArgs,
): Promise<TextPlan> {
  const edits = editsOf(args, note, context.warn);
  if (edits.some(({ kind }) => kind === "tick")) {
    const obstacle = (await context.shortcut()).obstacle("Ticking an item", ["create"]);
    if (obstacle) throw obstacle;
  }
  const [first, ...others] = edits;
  if (first?.kind !== "append") return { rewrite: edits };
  const { document } = content;
  const isInPlace = (await context.shortcut()).can("append");
  const isRewritable = content.state === "whole" && !content.expected &&
    whatARewriteDestroys(document).length === 0;

  const table = (args.format ?? "markdown") === "markdown" ? finalTable(document) : undefined;
  const joining = table && leadingRows(args.body ?? "");
  if (joining) {
    const { rows, rest } = joining;
    const fits = rows.every(({ length }) => length <= (table.rows[0]?.length ?? 0));
    if (fits && (isRewritable || (args.force && !isInPlace))) {
      return { rewrite: [{ kind: "rows", rows }, { kind: "append", body: rest }, ...others] };
    }
    const cause = fits
      ? "that needs a rewrite, which this note does not allow now"
      : "it has more cells than the table has columns";
    context.warn(`The row did not join the table, because ${cause}. It was added below, as text.`);
  }

  const changesNothingElse = others.every(({ kind }) => kind === "rename") &&
    applyEdits(document, others, () => {}) === document;
  if (changesNothingElse) return { rewrite: [], append: first.body, isInPlace };
  const isWorthTwoRoutes = isInPlace && isRewritable && first.body.blocks.some(needsShortcut) &&
    others.every(({ kind }) => kind === "rename");
  return isWorthTwoRoutes ? { rewrite: others, append: first.body, isInPlace } : { rewrite: edits };
}
