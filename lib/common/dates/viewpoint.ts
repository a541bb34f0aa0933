/** What a date is for, which settles the year or the week when the text does not. */
export type Purpose = "due" | "filter" | "past";

export interface Viewpoint {
  today: Temporal.PlainDate;
  purpose: Purpose;
  /** The text's time of day has gone by today. */
  timeHasPassed: boolean;
}

export const STEPS = new Map([["last", -1], ["this", 0], ["next", 1], ["coming", 1], ["overnext", 2]]);

/** Where to look for a day that the text leaves open: ahead (1) or back (-1). */
export function directionOf({ purpose }: Pick<Viewpoint, "purpose">): 1 | -1 {
  return purpose === "past" ? -1 : 1;
}
