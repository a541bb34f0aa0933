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

  constructor(private readonly onEnd: () => void) {}

  start(): Promise<void> {
    process.stdout.on("error", this.onEnd);
    this.#read().finally(this.onEnd);
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => process.stdout.write(`${JSON.stringify(message)}\n`, () => resolve()));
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
  }

  #receive(line: string, isTooLong: boolean): void {
    const message = isTooLong ? undefined : parseMessage(line);
    if (message) return this.onmessage?.(message);
    const problem = isTooLong
      ? `The message is larger than the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MiB. Split it up.`
      : "The message is not a JSON-RPC request on one line.";
    const id = (ID_AT_START.exec(line.slice(0, END_BYTES)) ?? ID_AT_END.exec(line.slice(-END_BYTES)))?.[1];
    if (id === undefined) return isTooLong ? console.error(problem) : undefined;
    const error = { code: ErrorCode.InvalidRequest, message: problem };
    this.send({ jsonrpc: "2.0", id: id.startsWith('"') ? id.slice(1, -1) : Number(id), error });
  }
}

function onlyEnds(line: Uint8Array): Uint8Array[] {
  return [Buffer.concat([line.subarray(0, END_BYTES), line.subarray(-END_BYTES)])];
}

function parseMessage(line: string): JSONRPCMessage | undefined {
  try {
    const message = withoutNulls(JSON.parse(line));
    return JSONRPCMessageSchema.parse(
      "params" in message ? { ...message, params: withoutNulls(message.params) } : message,
    );
  } catch {
    return undefined;
  }
}

/** Some clients write `null` for whatever they do not send. */
function withoutNulls(value: unknown): Record<string, unknown> {
  if (!isRecord(value)) throw new TypeError("Not an object");
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
}
