/** The first argument of the process that reads a PDF from its stdin. The second is its time, in ms. */
export const READ_PDF = "--internal-read-pdf";

export const PDF_LIMITS = {
  memoryMB: 512,
  seconds: 15,
  pages: 5_000,
  chars: 5_000_000,
} as const;

export const PDF_PROBLEMS = ["password", "damage", "font", "length", "memory", "time", "failure"] as const;
export type PdfProblem = typeof PDF_PROBLEMS[number];

/** A line of that process's stdout, as JSON. Each is printed at once, so that a kill loses no page. */
export interface Report {
  pages?: number;
  /** Of the next page. */
  text?: string;
  /** A page whose text is all that it says. Pages are counted from 1. */
  complete?: number;
  problem?: PdfProblem;
}
