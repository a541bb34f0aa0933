import type { Document } from "./document/model.ts";

export interface Account {
  /** Negative for a mail account. */
  key: number;
  /** Names its folder on disk. */
  identifier: string;
  name: string;
}

export interface Folder {
  /** As scripts know it: `x-coredata://…/ICFolder/p<key>`. */
  id: string;
  /** The same on every device. A folder that the store does not have yet lacks it. */
  identifier?: string;
  name: string;
  renamedAt?: number;
  parentId?: string;
  account: Account;
  isTrash: boolean;
  isDefault: boolean;
  /** Shared itself, whatever is above it. */
  shared: boolean;
  /** A smart folder's rules, as JSON. */
  smartQuery?: string;
}

/** A note without its content. Times are Unix milliseconds. */
export interface Note {
  /** As scripts know it: `x-coredata://…/ICNote/p<key>`. */
  id: string;
  /** Negative for a note of a mail account. */
  key: number;
  /** The same on every device. A note that the store does not have yet lacks it. */
  identifier?: string;
  /** The first line, cut with "…" when long. */
  name: string;
  folderId: string;
  movedAt?: number;
  createdAt?: number;
  modifiedAt?: number;
  pinned: boolean;
  locked: boolean;
  /** Shared itself, whatever folder it is in. */
  shared: boolean;
  /** The save counters of its row and its body's row. */
  version: number;
  bodyVersion: number;
  /** What Notes.app holds and the store does not have yet. */
  pending?: Content;
  /** It comes from Notes.app, which shows scripts no ticks, tags or pins. Nothing is written to it. */
  partial?: true;
}

/** What a note says. */
export interface Content {
  document: Document;
  /** The text as scripts see it, with U+FFFC for each attachment. */
  text: string;
  /** Anything but `whole` is never built on. */
  state: "whole" | "partial" | "undecodable" | "not_downloaded" | "locked" | "awaiting_store";
  /** The pieces that are missing, for the reader. */
  warnings: string[];
  /** The identifiers of its attachments in order, but for tables and inline ones. */
  attachments: string[];
  /** Shortcuts wrote it and the store does not show it yet: `text` is certain, and `document` only expected. */
  expected?: true;
}

export interface Tag {
  /** Without `#`. */
  name: string;
  /** Notes' standardized form, by which spellings are one tag. */
  token: string;
}

const SCRIPT_ID = /^x-coredata:\/\/([^/]*)\/(IC\w+)\/p(\d+)$/i;

export function parseScriptId(id: string): { store: string; entity: string; key: number } | undefined {
  const [, store, entity, key] = SCRIPT_ID.exec(id.trim()) ?? [];
  if (store === undefined || entity === undefined) return undefined;
  return { store: store.toUpperCase(), entity: entity.toLowerCase(), key: Number(key) };
}

/** Whether an id that Notes.app gave is from a mail account, whose entities have other names, such as IMAPNote. */
export function isMailId(id: string): boolean {
  return id.startsWith("x-coredata://") && !SCRIPT_ID.test(id);
}

const NOTE_LINK = /^(?:apple|mobile)?notes:.*?(?:[?&]identifier=|note\/)([\w-]+)/i;

/** The `identifier` of the note that a link leads to, in upper case. Nothing for any other link. */
export function identifierInLink(link: string): string | undefined {
  return NOTE_LINK.exec(link.trim())?.[1]?.toUpperCase();
}
