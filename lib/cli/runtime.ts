/** How Deno runs the server, in every form that it is shipped in. */
export const DENO_FLAGS = [
  ...["--allow-read", "--allow-write", "--allow-run", "--allow-env", "--allow-sys"],
  // Neither the network nor FFI: not on request, and not to the hosts that Deno imports from by default.
  ...["--no-prompt", "--deny-import"],
  // Left alone, V8 lets the heap grow to several times what the search index holds. Starting it at about
  // that size spares the first search many collections.
  "--v8-flags=--min-semi-space-size=8,--max-semi-space-size=8,--initial-old-space-size=64,--heap-growing-percent=20",
];

/** `deno run` would otherwise ask the network for a newer Deno. A compiled binary never does. */
export const DENO_ENV = { DENO_NO_UPDATE_CHECK: "1" };
