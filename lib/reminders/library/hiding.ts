import { Exclusions } from "../../common/exclusions.ts";
import { nameKey } from "../../common/names.ts";
import { HiddenIdFile } from "../../system/hidden_ids.ts";
import { idKey, type List } from "../model.ts";

type ListName = Pick<List, "name"> & Partial<Pick<List, "account">>;

/** What --exclude-list hides. It knows the lists that it has been shown, which every fetch does. */
export class HiddenLists {
  readonly #exclusions: Exclusions;
  /** Every name that a hidden list has had. */
  readonly #nameKeys = new Set<string>();
  #current: List[] = [];
  #accounts: string[] = [];

  constructor(names: string[] | undefined, dataDir: string) {
    this.#exclusions = new Exclusions("list", names, new HiddenIdFile(dataDir));
  }

  get isOn(): boolean {
    return this.#exclusions.isOn;
  }

  get count(): number {
    return this.#current.length;
  }

  /** `lists` are all that EventKit has. */
  visibleOf(lists: List[]): List[] {
    if (!this.isOn) return lists;
    this.#exclusions.apply(
      lists.map((list) => ({ ...list, id: idKey(list.id) })),
      (list) => [list.id, ...namesOf(list)],
    );
    this.#accounts = [...new Set(lists.map(({ account }) => account))];
    this.#current = lists.filter(({ id }) => this.hasId(id));
    for (const name of this.#current.flatMap(namesOf)) this.#nameKeys.add(nameKey(name));
    return lists.filter(({ id }) => !this.hasId(id));
  }

  hasId(listId: string): boolean {
    return this.#exclusions.has(idKey(listId));
  }

  /** Whether a list of this name would be hidden. Without `account`, in any account. */
  wouldHide({ name, account }: ListName): boolean {
    const accounts = account === undefined ? this.#accounts : [account];
    return this.#exclusions.fits([name, ...accounts.map((each) => `${each}/${name}`)]);
  }

  /** Whether a name or id, as a person saved it, may mean a hidden list. */
  mayMean(given: string): boolean {
    return this.hasId(given) || this.#nameKeys.has(nameKey(given)) || this.#exclusions.fits([given]);
  }

  /** For a new or renamed list, which must neither become hidden nor be the twin of one that is. */
  requireFree(list: ListName): void {
    const hasTwin = this.#current.some(({ name, account }) =>
      nameKey(name) === nameKey(list.name) && account === (list.account ?? account)
    );
    if (hasTwin || this.wouldHide(list)) throw this.refusal("Lists of that name are", "Choose another name.");
  }

  refusal(cause: string, wayOut: string): Error {
    return this.#exclusions.refusal(cause, wayOut);
  }
}

function namesOf({ name, account }: List): string[] {
  return [name, `${account}/${name}`];
}
