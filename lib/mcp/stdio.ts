// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { Buffer } from "node:buffer";
import process from "node:process";
import { isRecord } from "../common/replies.ts";

// Far above any valid request, so that most oversized ones are told which argument is too long.
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
const NEWLINE = 10;
const INNER_IDS: [outer: number | string, inner: string][] = [[0, "\0zero"], ["", "\0empty"]];
// Clients put a request's id before its parameters or after them.
const END_BYTES = 200;
const ID_AT_START = /^\s*\{[^{]*?"id"\s*:\s*(\d+|"[^"\\]*")/;
const ID_AT_END = /"id"\s*:\s*(\d+|"[^"\\]*")[^}]*\}\s*$/;

/**
 * One JSON message to a line. The SDK's transport takes seconds over a long line, hangs up on a longer one,
 * and leaves a request that it cannot parse unanswered.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  /** For each request of a batch, where its answer goes. A cancelled one gets none. */
  readonly #batched = new Map<unknown, (answer?: object) => void>();

  constructor(private readonly onEnd: () => void) {}

  start(): Promise<void> {
    process.stdout.on("error", this.onEnd);
    this.#read().finally(this.onEnd);
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (!("id" in message) || "method" in message) return write(message);
    const answer = { ...message, id: outerId(message.id) };
    return this.#settle(message.id, answer) ? Promise.resolve() : write(answer);
  }

  close(): Promise<void> {
    return Promise.resolve(this.onEnd());
  }

  async #read(): Promise<void> {
    let held: Uint8Array[] = [];
    let size = 0;
    for await (let chunk of Deno.stdin.readable) {
      while (chunk.length > 0) {
        const end = chunk.indexOf(NEWLINE) + 1;
        held.push(chunk.subarray(0, end || undefined));
        size += end || chunk.length;
        if (size > MAX_MESSAGE_BYTES) held = onlyEnds(Buffer.concat(held));
        if (!end) break;
        this.#receive(Buffer.concat(held).toString(), size > MAX_MESSAGE_BYTES);
        [held, size, chunk] = [[], 0, chunk.subarray(end)];
      }
    }
    this.#receive(Buffer.concat(held).toString(), size > MAX_MESSAGE_BYTES);
  }

  #receive(line: string, isTooLong: boolean): void {
    if (!line.trim()) return;
    const json = isTooLong ? undefined : parseJson(line);
    if (json === undefined) return void write(unreadable(line, isTooLong));
    if (!Array.isArray(json) || json.length === 0) {
      const refusal = this.#deliver(json);
      return void (refusal && write(refusal));
    }
    // Version 2025-03-26 of the protocol has batches.
    Promise.all(json.map((item) => {
      const { promise, resolve } = Promise.withResolvers<object | undefined>();
      const refusal = this.#deliver(item, resolve);
      return refusal ?? promise;
    })).then((answers) => answers.some(Boolean) ? write(answers.filter(Boolean)) : undefined);
  }

  /** Returns the answer to what is no message. */
  #deliver(json: unknown, onAnswer?: (answer?: object) => void): object | undefined {
    const message = parseMessage(json);
    if (!message) {
      const id = isRecord(json) ? json.id : null;
      return failure(id, ErrorCode.InvalidRequest, "The message is not a JSON-RPC request.");
    }
    if ("method" in message && "id" in message) {
      message.id = innerId(message.id);
      if (onAnswer && !this.#batched.has(message.id)) this.#batched.set(message.id, onAnswer);
      else onAnswer?.();
    } else onAnswer?.();
    if ("method" in message && message.method === "notifications/cancelled" && message.params) {
      message.params.requestId = innerId(message.params.requestId);
      this.#settle(message.params.requestId);
    }
    this.onmessage?.(message);
    return undefined;
  }

  #settle(id: unknown, answer?: object): boolean {
    this.#batched.get(id)?.(answer);
    return this.#batched.delete(id);
  }
}

function write(json: object): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${JSON.stringify(json)}\n`, () => resolve()));
}

/** The SDK ignores the cancellation of a request whose id is 0 or "", so it knows those under another. */
function innerId<Id>(id: Id): Id | string {
  return INNER_IDS.find(([outer]) => outer === id)?.[1] ?? id;
}

function outerId(id: unknown): unknown {
  return INNER_IDS.find(([, inner]) => inner === id)?.[0] ?? id;
}

function failure(id: unknown, code: ErrorCode, message: string): object {
  const isId = typeof id === "string" || typeof id === "number";
  return { jsonrpc: "2.0", id: isId ? id : null, error: { code, message } };
}

function unreadable(line: string, isTooLong: boolean): object {
  const id = (ID_AT_START.exec(line.slice(0, END_BYTES)) ?? ID_AT_END.exec(line.slice(-END_BYTES)))?.[1];
  const tooLong = `The message is larger than the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MiB. Split it up.`;
  return isTooLong ? failure(id && parseJson(id), ErrorCode.InvalidRequest, tooLong) : failure(
    id && parseJson(id),
    ErrorCode.ParseError,
    "The line is not JSON. Send each message on one line.",
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function onlyEnds(line: Uint8Array): Uint8Array[] {
  return [Buffer.concat([line.subarray(0, END_BYTES), line.subarray(-END_BYTES)])];
}

function parseMessage(json: unknown): JSONRPCMessage | undefined {
  const message = withoutNulls(json);
  const hasParams = isRecord(message) && "params" in message;
  return JSONRPCMessageSchema.safeParse(
    hasParams ? { ...message, params: withoutNulls(message.params) } : message,
  ).data;
}

/** Some clients write `null` for whatever they do not send. */
function withoutNulls(value: unknown): unknown {
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null))
    : value;
}
