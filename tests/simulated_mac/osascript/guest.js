// deno-lint-ignore-file no-unused-vars
// Runs inside the script's engine. An app's objects are handles here; `send` asks the Mac about each use.

function osascript(send) {
  const handles = new WeakMap();
  const realNow = Date.now;
  let aheadMs = 0;

  function ask(message) {
    const ascii = JSON.stringify(message)
      .replace(/[^ -~]/g, (char) => "\\u" + char.charCodeAt(0).toString(16).padStart(4, "0"));
    const reply = JSON.parse(send(ascii));
    aheadMs = reply.now - realNow();
    if (reply.error) throw Object.assign(new Error(reply.error.message), reply.error);
    return decode(reply.value);
  }

  function encode(value) {
    if (handles.has(value)) return { handle: handles.get(value) };
    if (Array.isArray(value)) return value.map(encode);
    if (value instanceof Date) return { date: value.getTime() };
    if (value === null || typeof value !== "object") return value;
    return { record: Object.entries(value).map(([key, part]) => [key, encode(part)]) };
  }

  function decode(value) {
    if (Array.isArray(value)) return value.map(decode);
    if (value === null || typeof value !== "object") return value;
    if ("date" in value) return new Date(value.date);
    const { handle } = value;
    const specifier = new Proxy(function () {}, {
      get: (_, key) => ask({ op: "get", handle, key: String(key) }),
      set: (_, key, to) => (ask({ op: "set", handle, key: String(key), args: [encode(to)] }), true),
      apply: (_, _this, args) => ask({ op: "call", handle, args: args.map(encode) }),
      construct: (_, args) => ask({ op: "call", handle, args: args.map(encode) }),
    });
    handles.set(specifier, handle);
    return specifier;
  }

  // What V8 or the jsc shell adds, and what the JavaScriptCore of macOS 12 does not have yet.
  for (
    const [owner, names] of [
      [globalThis, "Temporal Iterator DisposableStack AsyncDisposableStack queueMicrotask setTimeout"],
      [globalThis, "print readline readFile read load run quit osascript send"],
      [Object, "groupBy"],
      [Map, "groupBy"],
      [RegExp, "escape"],
      [Array.prototype, "toSorted toReversed toSpliced with"],
      [String.prototype, "isWellFormed toWellFormed"],
      [
        Set.prototype,
        "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom",
      ],
      [
        Object.getPrototypeOf(Object.getPrototypeOf([].keys())),
        "map filter flatMap toArray some every find forEach",
      ],
    ]
  ) names.split(" ").forEach((name) => delete owner[name]);

  Date.now = () => realNow() + aheadMs;
  Object.assign(globalThis, {
    Application: (name) => ask({ op: "application", args: [name] }),
    delay: (seconds) => ask({ op: "delay", args: [seconds] }),
    console: { log: (...parts) => ask({ op: "log", args: [parts.join(" ")] }) },
  });

  let ending;
  try {
    const result = (0, eval)(`${ask({ op: "source" })}\n;run([])`);
    ending = { op: "result", args: [result === undefined ? "" : `${result}\n`] };
  } catch (error) {
    ending = { op: "failure", args: [String(error), Object(error).errorNumber || -2700] };
  }
  ask(ending);
}
