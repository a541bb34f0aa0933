// The types of what the demo borrows from tests/, which has none and is not type-checked.
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";

export interface Server extends AsyncDisposable {
  client: Client;
  call<Reply>(tool: string, args: object): Promise<Reply>;
  fails(tool: string, args: object, code: string): Promise<{ code: string; message: string }>;
}

export function spawnServer(args: string[], options: { command: string[] }): Promise<Server>;
export function createMac(
  options: { lagging: number; shortcuts: { setUp: boolean } },
): Disposable & { home: string; args: string[] };
export function installReminders(home: string): { args: string[] };
