/** How messages quote a note's own words. */

const MAX_NAMED = 10;
const MAX_NAME_LENGTH = 60;

export function shortened(name: string): string {
  return name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH).toWellFormed()}…` : name;
}

/** `"a", "b" and 3 more`. */
export function quotedList(names: string[]): string {
  const list = names.slice(0, MAX_NAMED).map((name) => `"${shortened(name)}"`).join(", ");
  return names.length > MAX_NAMED ? `${list} and ${names.length - MAX_NAMED} more` : list;
}
