import { LIMITS } from "../../../common/limits.ts";
import { Mergeable, type MergeableValue } from "./mergeable.ts";
import { required, Undecodable } from "./protobuf.ts";

// An empty cell takes no bytes in the blob, but about this many in memory.
const BYTES_PER_CELL = 128;

export interface StoredTable {
  /** Text objects in reading order; nothing for a cell that was never typed in. */
  cells: (Uint8Array | undefined)[][];
  rightToLeft: boolean;
  /** What reading it cost, in bytes, so that a note of many tables can be bounded too. */
  work: number;
}

export function readTable(blob: Uint8Array): StoredTable {
  const graph = new Mergeable(blob);
  const root = graph.root("com.apple.notes.ICTable");
  const rows = readAxis(graph, root.get("crRows"));
  const columns = readAxis(graph, root.get("crColumns"));
  if (rows.count * Math.max(1, columns.count) > LIMITS.storedParts) throw new Undecodable();
  const cells: StoredTable["cells"] = Array.from(
    { length: rows.count },
    () => Array.from({ length: columns.count }),
  );
  for (const [columnKey, columnCells] of graph.dictionary(root.get("cellColumns"))) {
    const column = columns.positions.get(graph.uuid(columnKey));
    if (column === undefined) continue;
    for (const [rowKey, cell] of graph.dictionary(columnCells)) {
      const row = cells[rows.positions.get(graph.uuid(rowKey)) ?? -1];
      if (row) row[column] = required(graph.textObject(cell));
    }
  }
  const direction = graph.string(root.get("crTableColumnDirection"));
  const work = graph.work + rows.count * columns.count * BYTES_PER_CELL;
  return { cells, rightToLeft: direction === "CRTableColumnDirectionRightToLeft", work };
}

/** Cells name a row or column by another UUID than its order does. Deleted ones have no position. */
function readAxis(graph: Mergeable, set: MergeableValue): { count: number; positions: Map<string, number> } {
  const { order, items } = graph.array(set);
  const positions = new Map(order.map((uuid, position) => [uuid, position]));
  order.forEach((uuid, position) => {
    const alias = items.get(uuid);
    if (alias) positions.set(graph.uuid(alias), position);
  });
  return { count: order.length, positions };
}
