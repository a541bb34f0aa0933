import { Buffer } from "node:buffer";
import { unzipSync } from "node:zlib";
import { LIMITS } from "../../../common/limits.ts";

const [VARINT, FLOAT64, BYTES, FLOAT32] = [0, 1, 2, 5];
const FIXED_LENGTHS: Record<number, number> = { [FLOAT64]: 8, [FLOAT32]: 4 };
const MAX_VARINT_BYTES = 10;
const MAX_JOINED_BYTES = 2 * 2 ** 20;
const NUMBER = -1;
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
  /** The value's bytes lie from `start` to `at`. */
  start = 0;

  constructor(private readonly source: Uint8Array, public at = 0, private readonly end = source.length) {}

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
    this.start = this.at;
    this.at += length;
    if (this.field === 0 || length < 0 || this.at > this.end) throw new Undecodable();
    if (wireType === FLOAT32 || wireType === FLOAT64) this.number = floatOf(this.bytes());
    return true;
  }

  bytes(): Uint8Array {
    return this.source.subarray(this.start, this.at);
  }

  /** A cursor on the field's own fields. */
  inner(): FieldCursor {
    return new FieldCursor(this.source, this.start, this.at);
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
  /** Three numbers for each field: its own, then its value and `NUMBER`, or where its bytes start and end. */
  readonly #fields: number[] = [];

  constructor(private readonly source: Uint8Array = NO_BYTES, start = 0, end = source.length) {
    for (const cursor = new FieldCursor(source, start, end); cursor.next();) {
      const { field, number } = cursor;
      this.#fields.push(field, number ?? cursor.start, number === undefined ? cursor.at : NUMBER);
      if (this.#fields.length > 3 * LIMITS.storedParts) throw new Undecodable();
    }
  }

  number(field: number): number | undefined {
    const at = this.#last(field);
    return at >= 0 && !this.#holdsBytes(at) ? this.#fields[at + 1] : undefined;
  }

  bytes(field: number): Uint8Array | undefined {
    const at = this.#last(field);
    return this.#holdsBytes(at) ? this.#bytesAt(at) : undefined;
  }

  allBytes(field: number): Uint8Array[] {
    return this.#allWithBytes(field).map((at) => this.#bytesAt(at));
  }

  text(field: number): string | undefined {
    const bytes = this.bytes(field);
    return bytes && textOf(bytes);
  }

  message(field: number): Message | undefined {
    const at = this.#last(field);
    return this.#holdsBytes(at) ? this.#messageAt(at) : undefined;
  }

  /** Parsed one at a time. */
  messages(field: number): IteratorObject<Message> {
    return this.#allWithBytes(field).values().map((at) => this.#messageAt(at));
  }

  /** Negative if there is none. */
  #last(field: number): number {
    let at = this.#fields.length - 3;
    while (at >= 0 && this.#fields[at] !== field) at -= 3;
    return at;
  }

  #allWithBytes(field: number): number[] {
    const found: number[] = [];
    for (let at = 0; at < this.#fields.length; at += 3) {
      if (this.#fields[at] === field && this.#holdsBytes(at)) found.push(at);
    }
    return found;
  }

  #holdsBytes(at: number): boolean {
    return at >= 0 && this.#fields[at + 2] !== NUMBER;
  }

  #bytesAt(at: number): Uint8Array {
    return this.source.subarray(this.#fields[at + 1], this.#fields[at + 2]);
  }

  #messageAt(at: number): Message {
    return new Message(this.source, this.#fields[at + 1], this.#fields[at + 2]);
  }
}
