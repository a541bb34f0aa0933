/** The defaults with what is given in their place. A key that has no default is a mistake in the test. */
export function withDefaults(defaults, given) {
  const unknown = Object.keys(given).find((key) => !(key in defaults));
  if (unknown) throw new Error(`"${unknown}" is none of ${Object.keys(defaults).join(", ")}`);
  return Object.fromEntries(Object.entries(defaults).map(([key, value]) => [key, given[key] ?? value]));
}
