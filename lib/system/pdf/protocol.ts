/**
 * The argument of the process that reads files. Its stdin is a row of frames, each a 32-bit length and that many
 * bytes. For each file: a `Job`, the file's bytes in any number of frames, and an empty frame.
 */
export const READ_PDF = "--internal-read-pdf";

/** `pdf_words` does not work out which pages are scans. */
export type Job = "pdf" | "pdf_words" | "text";

/** Cuts a text between words, into pieces that hold nothing up for long. */
export const PIECE = /[^]{1,20000}\S{0,1000}/gu;

/** For each file. */
export const PDF_LIMITS = {
  fileMB: 100,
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
  /** Of a PDF's next page, or a text file's next piece. */
  text?: string;
  /** A page whose text is all that it says. Pages are counted from 1. */
  complete?: number;
  problem?: PdfProblem;
  /** The last line about this file. */
  done?: true;
}
