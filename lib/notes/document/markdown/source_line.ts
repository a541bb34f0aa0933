import { checkNesting } from "../input.ts";
import { trimStartSpaces } from "./syntax.ts";

const QUOTE = /^[ \t]*> ?/;

/** A line of Markdown, taken apart. */
export interface Line {
  quote: number;
  indentation: string;
  text: string;
}

/** Past `mostQuotes`, or where `marker` does not fit, a `>` is text. */
export function splitLine(raw: string, mostQuotes = Infinity, marker = QUOTE): Line {
  let quote = 0;
  let rest = raw;
  for (let found = marker.exec(rest); found && quote < mostQuotes; found = marker.exec(rest)) {
    checkNesting(++quote, "quotes");
    rest = rest.slice(found[0].length);
  }
  const text = trimStartSpaces(rest);
  return { quote, indentation: rest.slice(0, rest.length - text.length), text };
}
