import { fold } from "../fold.ts";

/** 1 for January. */
export const monthNamed = namesOf("month", 12, { janner: 1, feber: 2, maerz: 3, mrz: 3 });

/** 1 for Monday, 7 for Sunday. */
export const weekdayNamed = namesOf("weekday", 7, { weds: 3, sonnabend: 6 });

/** Knows each language's name and its abbreviation, and the name cut off after three letters or more. */
function namesOf(
  part: "month" | "weekday",
  count: number,
  others: Record<string, number>,
): (word: string) => number | undefined {
  let numbers: Map<string, number> | undefined;
  const list = (): Map<string, number> => {
    const found = new Map(Object.entries(others));
    for (const language of ["en", "de", "nl"]) {
      for (const width of ["long", "short"]) {
        const names = new Intl.DateTimeFormat(language, { [part]: width, timeZone: "UTC" });
        for (let number = 1; number <= count; number++) {
          // 2024 began on a Monday.
          const day = part === "month" ? Date.UTC(2024, number - 1) : Date.UTC(2024, 0, number);
          const name = fold(names.format(day)).replace(".", "");
          found.set(name, number);
          for (let end = 3; end < name.length; end++) found.set(name.slice(0, end), number);
        }
      }
    }
    return found;
  };
  return (word) => (numbers ??= list()).get(word);
}
