import { Buffer } from "node:buffer";
import { unzipSync } from "node:zlib";
import { LIMITS } from "../../../common/limits.ts";

const [VARINT, FLOAT64, BYTES, FLOAT32] = [0, 1, 2, 5];
const FIXED_LENGTHS: Record<number, number> = { [FLOAT64]: 8, [FLOAT32]: 4 };
const MAX_VARINT_BYTES = 10;
const MAX_JOINED_BYTES = 2 * 2 ** 20;
const NO_BYTES = new Uint8Array();
// A leading U+FEFF is counted by the runs, so it must stay.
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** A stored blob that is not what it should be. */
export class Undecodable extends Error {}

/** The result of `decode`, or nothing if its blob is damaged. */
export function decoded<T>(decode: () => T): T | undefined {
  try {
    return decode();
  } catch (error) {
    if (error instanceof Undecodable) return undefined;
    throw error;
  }
}

export function required<T>(value: T | undefined): T {
  if (value === undefined) throw new Undecodable();
  return value;
}

/** Inflates gzip or zlib, and takes off the two wrappers that bodies and tables share. */
export function unwrap(blob: Uint8Array, maxBytes = Infinity): Uint8Array {
  // Most blobs are far smaller than the default chunk, which each call would allocate.
  return withoutWrappers(inflate(blob, Math.min(blob.length * 3, 2 ** 20), maxBytes));
}

/**
 * `unwrap` for many blobs, in half the time: gzip streams can be joined, and each ends in its inflated length.
 * Undecodable if any is damaged or not gzip, or if together they are large.
 */
export function unwrapAll(blobs: Uint8Array[]): Uint8Array[] {
  const lengths = blobs.map((blob) => blob.subarray(-4).reduceRight((sum, byte) => sum * 256 + byte, 0));
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (total > MAX_JOINED_BYTES) throw new Undecodable();
  const joined = inflate(Buffer.concat(blobs), total, total);
  if (joined.length !== total) throw new Undecodable();
  let end = 0;
  return lengths.map((length) => withoutWrappers(joined.subarray(end, end += length)));
}

function inflate(blob: Uint8Array, likelyBytes: number, maxBytes: number): Uint8Array {
  try {
    const maxOutputLength = Math.min(maxBytes, LIMITS.inflatedBytes);
    const { buffer, byteOffset, length } = unzipSync(blob, { chunkSize: 64 + likelyBytes, maxOutputLength });
    // Slicing a plain array is much quicker than slicing a Buffer.
    return new Uint8Array(buffer, byteOffset, length);
  } catch {
    throw new Undecodable();
  }
}

function withoutWrappers(inflated: Uint8Array): Uint8Array {
  return required(firstBytes(required(firstBytes(inflated, 2)), 3));
}

/** Walks a message's fields without keeping or copying them. */
export class FieldCursor {
  field = 0;
  /** The field's value if it is a number; otherwise it is `bytes()`. */
  number: number | undefined;
  #start = 0;

  constructor(private readonly source: Uint8Array, private at = 0, private readonly end = source.length) {}

  next(): boolean {
    if (this.at >= this.end) return false;
    const tag = this.#varint();
    const wireType = tag & 7;
    this.field = tag >>> 3;
    this.number = wireType === VARINT ? this.#varint() : undefined;
    const length = wireType === BYTES
      ? this.#varint()
      : wireType === VARINT
      ? 0
      : FIXED_LENGTHS[wireType] ?? -1;
    this.#start = this.at;
    this.at += length;
    if (this.field === 0 || length < 0 || this.at > this.end) throw new Undecodable();
    if (wireType === FLOAT32 || wireType === FLOAT64) this.number = floatOf(this.bytes());
    return true;
  }

  bytes(): Uint8Array {
    return this.source.subarray(this.#start, this.at);
  }

  /** A cursor on the field's own fields. */
  inner(): FieldCursor {
    return new FieldCursor(this.source, this.#start, this.at);
  }

  #varint(): number {
    const start = this.at;
    const first = this.source[start] ?? 128;
    if (first < 128 && start < this.end) {
      this.at++;
      return first;
    }
    for (let value = 0, scale = 1; this.at < this.end && this.at - start < MAX_VARINT_BYTES; scale *= 128) {
      const byte = this.source[this.at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte > 127) continue;
      return this.at - start < MAX_VARINT_BYTES ? value : signedOf(this.source.subarray(start, this.at));
    }
    throw new Undecodable();
  }
}

/** A negative number takes all ten bytes, which is more than a double holds exactly. */
function signedOf(varint: Uint8Array): number {
  return Number(BigInt.asIntN(64, varint.reduceRight((value, byte) => value << 7n | BigInt(byte & 127), 0n)));
}

function floatOf({ buffer, byteOffset, length }: Uint8Array): number {
  const view = new DataView(buffer, byteOffset, length);
  return length === 4 ? view.getFloat32(0, true) : view.getFloat64(0, true);
}

/** The first value of one field, without reading past it. */
export function firstBytes(message: Uint8Array, field: number): Uint8Array | undefined {
  for (const cursor = new FieldCursor(message); cursor.next();) {
    if (cursor.field === field) return cursor.number === undefined ? cursor.bytes() : undefined;
  }
  return undefined;
}

export function textOf(bytes: Uint8Array | undefined): string {
  return utf8.decode(bytes ?? NO_BYTES);
}

/** A message read by field number. Every field is optional, and one of another type counts as absent. */
export class Message {
  readonly #fields: number[] = [];
  readonly #values: (number | Uint8Array)[] = [];

  constructor(bytes: Uint8Array = NO_BYTES) {
    for (const cursor = new FieldCursor(bytes); cursor.next();) {
      if (this.#fields.push(cursor.field) > LIMITS.storedParts) throw new Undecodable();
      this.#values.push(cursor.number ?? cursor.bytes());
    }
  }

  number(field: number): number | undefined {
    const value = this.#last(field);
    return typeof value === "number" ? value : undefined;
  }

  bytes(field: number): Uint8Array | undefined {
    const value = this.#last(field);
    return typeof value === "number" ? undefined : value;
  }

  allBytes(field: number): Uint8Array[] {
    return this.#values.filter((value, index): value is Uint8Array =>
      this.#fields[index] === field && typeof value !== "number"
    );
  }

  text(field: number): string | undefined {
    const bytes = this.bytes(field);
    return bytes && textOf(bytes);
  }

  message(field: number): Message | undefined {
    const bytes = this.bytes(field);
    return bytes && new Message(bytes);
  }

  /** Parsed one at a time. */
  messages(field: number): IteratorObject<Message> {
    return this.allBytes(field).values().map((bytes) => new Message(bytes));
  }

  #last(field: number): number | Uint8Array | undefined {
    const index = this.#fields.lastIndexOf(field);
    return index < 0 ? undefined : this.#values[index];
  }
}
