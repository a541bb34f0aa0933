// To a script the trash is a folder like any other, and its name is translated.
import { nameKey } from "../../../common/names.ts";
import { parseScriptId } from "../../model.ts";
import type { ListedAccount } from "./protocol.ts";

const NAMES = new Set(
  `Recently Deleted, Zuletzt gelöscht, Supprimés récemment, Suppressions récentes, Eliminados recientemente,
  Eliminadas recientemente, Eliminati di recente, Recent verwijderd, Apagados recentemente, Apagadas recentemente,
  Nylig slettet, Senest slettet, Nyligt slettet, Senast raderade, Nyligen raderade, Äskettäin poistetut,
  Ostatnio usunięte, Nedávno smazané, Nedávno vymazané, Nemrég töröltek, Șterse recent, Son Silinenler,
  Недавно удаленные, Недавно удалённые, Нещодавно видалені, Πρόσφατα διαγραμμένα, נמחקו לאחרונה, المحذوفة مؤخرًا,
  เพิ่งลบ, Đã xóa gần đây, 最近删除, 最近刪除, 最近削除した項目, 최근 삭제된 항목`.split(",").map(nameKey),
);

/**
 * An account, its default folder and its trash are made together. Their keys are three in a row, in any order, in
 * six of six real stores. That tells the trash under a name that is not listed, and from a user's folder of that name.
 */
export function trashIdOf(
  { id, defaultFolderId = "", folders }: ListedAccount,
  nestedIds: Set<string>,
): string | undefined {
  const candidates = folders.filter((folder) => folder.id !== defaultFolderId && !nestedIds.has(folder.id));
  const named = candidates.filter(({ name }) => NAMES.has(nameKey(name)));
  const isInRow = (folder: { id: string }): boolean => {
    const keys = [id, defaultFolderId, folder.id].map((each) => parseScriptId(each)?.key ?? NaN);
    return Math.max(...keys) - Math.min(...keys) === 2;
  };
  return (named.find(isInRow) ?? named[0] ?? candidates.find(isInRow))?.id;
}
