import { compareNames } from "../../common/names.ts";
import type { Account, Folder } from "../model.ts";

/** The folders of all accounts. A parent may be gone, and damaged parents may form a loop. */
export class FolderTree {
  readonly #byId: Map<string, Folder>;
  readonly #lineages = new Map<Folder, Folder[]>();

  constructor(readonly all: Folder[]) {
    this.#byId = new Map(all.map((folder) => [folder.id, folder]));
  }

  withId(id: string | undefined): Folder | undefined {
    return id === undefined ? undefined : this.#byId.get(id);
  }

  pathOf(folder: Folder): string {
    return this.lineageOf(folder).map(({ name }) => name).reverse().join("/");
  }

  /** Its name, its path, and that with the account in front. */
  namesOf(folder: Folder): string[] {
    return [folder.name, this.pathOf(folder), `${folder.account.name}/${this.pathOf(folder)}`];
  }

  /** Sharing a folder shares all that is below it. */
  isShared(folder: Folder): boolean {
    return this.lineageOf(folder).some(({ shared }) => shared);
  }

  /** The folder and all below it, the deepest first. */
  subtreeOf(top: Folder): Folder[] {
    return this.all.filter((folder) => this.lineageOf(folder).includes(top))
      .sort((a, b) => this.lineageOf(b).length - this.lineageOf(a).length);
  }

  /** The folders directly in `parent`, or at the top of the account. */
  childrenOf(account: Account, parent: Folder | undefined): Folder[] {
    return this.all.filter((folder) =>
      folder.account.key === account.key && this.withId(folder.parentId) === parent
    );
  }

  trashOf({ key }: Account): Folder | undefined {
    return this.all.find((folder) => folder.account.key === key && folder.isTrash);
  }

  defaultOf({ key }: Account): Folder | undefined {
    return this.all.find((folder) => folder.account.key === key && folder.isDefault);
  }

  /** By account, then by path. */
  sorted(): Folder[] {
    return this.all.toSorted((a, b) =>
      compareNames(a.account.name, b.account.name) || compareNames(this.pathOf(a), this.pathOf(b))
    );
  }

  /** The folder, its parent, and so on up. */
  lineageOf(folder: Folder): Folder[] {
    return this.#lineages.getOrInsertComputed(folder, () => {
      const lineage = new Set([folder]);
      for (const member of lineage) lineage.add(this.withId(member.parentId) ?? member);
      return [...lineage];
    });
  }
}
