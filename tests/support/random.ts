/** `.ci/run` sets LONG_TESTS=1. A higher number multiplies the long runs. */
const LONG = Number(Deno.env.get("LONG_TESTS") ?? 0);

/** For `{ ignore: !isLong }`, on a test that is slow by its nature. */
export const isLong = LONG > 0;

/** How many cases a property test tries: a tenth of `long`, or `quick`, unless LONG_TESTS is set. */
export function runs(long, quick = Math.ceil(long / 10)) {
  return LONG ? long * LONG : quick;
}

/** The seeds of a model test, from 1 up and as many as `runs` says. SEED=7 runs that one alone. */
export function seeds(long, quick?) {
  const only = Deno.env.get("SEED");
  return only ? [Number(only)] : Array.from({ length: runs(long, quick) }, (_, index) => index + 1);
}

/** Every fifth of these cases, unless LONG_TESTS is set. */
export function sample(cases) {
  return cases.filter((_, index) => isLong || index % 5 === 0);
}

/** A small seeded generator (Lehmer), for tests that are sequences or that mutate bytes. */
export function seededRandom(seed) {
  let state = seed * 7_919 + 1;
  const below = (limit) => Math.floor((state = state * 48_271 % 0x7fffffff) / 0x7fffffff * limit);
  return { below, pick: (items) => items[below(items.length)] };
}
