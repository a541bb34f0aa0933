import { Message, required, textOf, Undecodable, unwrap } from "./protobuf.ts";

const [REGISTER, LIST, DICTIONARY, POSITION, TEXT_OBJECT, MAP, ARRAY, ORDERED_SET] = [
  1,
  5,
  6,
  9,
  10,
  13,
  15,
  16,
];
const [ZIGZAG, UNSIGNED, FLOAT, STRING, REFERENCE] = [1, 2, 3, 4, 6];
// Objects can point at each other in circles, and a few bytes can point at much. This bounds all walks.
const MAX_BYTES_VISITED = 128 * 2 ** 20;
const BYTES_PER_VISIT = 64;
const MAX_WRAPPERS = 8;

/** Either a plain value or a reference to an object. */
export type MergeableValue = Message | undefined;

/** The object graph in which Notes keeps tables, scans and recordings. */
export class Mergeable {
  readonly #objects: Uint8Array[];
  readonly #keys: string[];
  readonly #types: string[];
  readonly #uuids: string[];
  /** The bytes parsed so far. */
  work: number;

  /** Tables and scans are compressed and wrapped like a body; a recording is neither. */
  constructor(blob: Uint8Array) {
    const isCompressed = blob[0] === 0x1f || blob[0] === 0x78;
    const bytes = isCompressed ? unwrap(blob) : blob;
    const document = new Message(bytes);
    this.work = bytes.length;
    this.#objects = document.allBytes(3);
    this.#keys = document.allBytes(4).map(textOf);
    this.#types = document.allBytes(5).map(textOf);
    this.#uuids = document.allBytes(6).map((uuid) => uuid.toHex());
  }

  /** The fields of the first map of this type. */
  root(type: string): Map<string, MergeableValue> {
    const maps = this.#objects.values().map((object) => new Message(object).message(MAP));
    return this.#entries(required(maps.find((map) => map && this.#types[map.number(1) ?? 0] === type)));
  }

  /** Every list in the graph, each in position order. */
  lists(): MergeableValue[][] {
    return this.#objects.map((object) => new Message(object).message(LIST))
      .filter((list) => list !== undefined).map((list) => this.#ordered(list));
  }

  isNull(value: MergeableValue): boolean {
    return this.#object(value) === undefined;
  }

  fields(value: MergeableValue): Map<string, MergeableValue> {
    return this.#entries(this.#object(value)?.message(MAP));
  }

  list(value: MergeableValue): MergeableValue[] {
    return this.#ordered(this.#object(value)?.message(LIST));
  }

  dictionary(value: MergeableValue): [key: MergeableValue, value: MergeableValue][] {
    return elementsOf(required(this.#object(value)?.message(DICTIONARY)));
  }

  /** An array or ordered set: the UUIDs in their order, and the items by UUID. */
  array(value: MergeableValue): { order: string[]; items: Map<string, MergeableValue> } {
    const object = this.#object(value);
    const array = required(object?.message(ARRAY) ?? object?.message(ORDERED_SET)?.message(1));
    const slots = array.message(1)?.messages(2) ?? [];
    return {
      order: Array.from(slots, (slot) => required(slot.bytes(2)).toHex()),
      items: new Map(elementsOf(array.message(2)).map(([key, item]) => [this.uuid(key), item])),
    };
  }

  uuid(value: MergeableValue): string {
    return required(this.#uuids[required(this.fields(value).get("UUIDIndex")?.number(UNSIGNED))]);
  }

  textObject(value: MergeableValue): Uint8Array | undefined {
    return this.#object(value)?.bytes(TEXT_OBJECT);
  }

  string(value: MergeableValue): string | undefined {
    return (value?.number(REFERENCE) === undefined ? value : this.fields(value).get("self"))?.text(STRING);
  }

  number(value: MergeableValue): number | undefined {
    const fields = this.fields(value);
    return numberOf(fields.get("doubleValue") ?? fields.get("integerValue") ?? value);
  }

  /** The object that a value refers to, through any registers. */
  #object(value: MergeableValue): Message | undefined {
    for (let depth = 0; depth < MAX_WRAPPERS; depth++) {
      const index = value?.number(REFERENCE);
      if (index === undefined) return undefined;
      const bytes = required(this.#objects[index]);
      if ((this.work += bytes.length + BYTES_PER_VISIT) > MAX_BYTES_VISITED) break;
      const object = new Message(bytes);
      const register = object.message(REGISTER);
      if (!register) return object;
      value = register.message(2);
    }
    throw new Undecodable();
  }

  #entries(map: Message | undefined): Map<string, MergeableValue> {
    const entries = map?.messages(3) ?? [];
    return new Map(
      Array.from(entries, (entry) => [this.#keys[entry.number(1) ?? 0] ?? "", entry.message(2)]),
    );
  }

  #ordered(list: Message | undefined): MergeableValue[] {
    const elements = Array.from(list?.messages(1) ?? [], (element) => {
      const steps = this.#object(element.message(4)?.message(2))?.message(POSITION)?.messages(1) ?? [];
      return { value: element.message(2), position: Array.from(steps, (step) => step.number(2) ?? 0) };
    });
    return elements.sort((a, b) => comparePositions(a.position, b.position)).map(({ value }) => value);
  }
}

function elementsOf(dictionary: Message | undefined): [MergeableValue, MergeableValue][] {
  return Array.from(dictionary?.messages(1) ?? [], (element) => [element.message(1), element.message(2)]);
}

function numberOf(value: MergeableValue): number | undefined {
  const zigzag = value?.number(ZIGZAG);
  if (zigzag !== undefined) return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
  return value?.number(FLOAT) ?? value?.number(UNSIGNED);
}

function comparePositions(a: number[], b: number[]): number {
  const differs = a.findIndex((step, index) => index < b.length && step !== b[index]);
  return differs < 0 ? a.length - b.length : (a[differs] ?? 0) - (b[differs] ?? 0);
}
