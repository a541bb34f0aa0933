/** The limits that the manual promises. */
export const LIMITS = {
  bodyChars: 1_000_000,
  nameChars: 1_000,
  batch: 500,
  nesting: 100,
  inflatedBytes: 64 * 2 ** 20,
  /** Of lines, styled runs or cells in one stored blob: a few bytes can stand for millions of them. */
  storedParts: 500_000,
  /** A reply stays below this. */
  replyChars: 40_000,
  /** Of old text that a server keeps in memory for undo, for each app. */
  undoChars: 16_000_000,
  callMs: 50_000,
} as const;
