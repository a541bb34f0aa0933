// The script of the page that a host shows for reminders_show (MCP Apps). Text only ever goes in as text nodes.
// It is type-checked on its own, so that the server knows no `document`.
/// <reference lib="dom" />

/**
 * @typedef {{ id: string, name: string, list: string, isCompleted: boolean, body?: string, section?: string,
 *   parentId?: string, dueDate?: string, priority?: number, flagged?: boolean, tags?: string[], assignee?: string,
 *   recurrence?: { frequency: string } }} Reminder
 * @typedef {{ error?: { message: string, code?: string }, results?: Reminder[], total?: number, nextOffset?: number,
 *   warnings?: string[], change?: string, irreversible?: boolean, nextDueDate?: string,
 *   failed?: { message: string }[] }} Reply
 * @typedef {{ content?: { text?: string }[] }} ToolResult
 * @typedef {{ theme?: string, locale?: string, timeZone?: string,
 *   styles?: { variables?: Record<string, string> } }} HostContext
 */

const DAY_MS = 86_400_000;
const canTick = !document.querySelector("script[data-read-only]");
/** @type {Map<number, (message: { result?: unknown, error?: { message: string } }) => void>} */
const waiting = new Map();
/** What the user has changed here, by id. @type {Map<string, string>} */
const changes = new Map();
/** @type {HostContext} */
const host = {};
let filter = {};
let lastId = 0;

addEventListener("message", ({ source, data: { id, method, params, ...answer } }) => {
  if (source !== parent) return;
  if (!method) waiting.get(id)?.(answer);
  else if (method === "ui/notifications/tool-input") filter = params.arguments ?? {};
  else if (method === "ui/notifications/tool-result") show(replyIn(params));
  else if (method === "ui/notifications/tool-cancelled") {
    show({ error: { message: "The request was cancelled." } });
  } else if (method === "ui/notifications/host-context-changed") follow(params);
  else if (id !== undefined) send({ id, result: {} });
});

request("ui/initialize", {
  appInfo: { name: "Reminders", version: "1" },
  appCapabilities: {},
  protocolVersion: "2026-01-26",
}).then((/** @type {{ hostContext?: HostContext }} */ { hostContext = {} }) => {
  follow(hostContext);
  send({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(() => {
    send({
      method: "ui/notifications/size-changed",
      params: { height: document.documentElement.offsetHeight },
    });
  }).observe(document.documentElement);
});

/** @param {object} message */
function send(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/** @param {string} method @param {object} params @returns {Promise<object>} */
function request(method, params) {
  const id = ++lastId;
  send({ id, method, params });
  return new Promise((resolve, reject) =>
    waiting.set(id, ({ result, error }) => error ? reject(error) : resolve(Object(result)))
  );
}

/** @param {string} name @param {object} args @returns {Promise<Reply>} */
function callTool(name, args) {
  return request("tools/call", { name, arguments: args }).then(replyIn, (error) => ({ error }));
}

/** Some hosts pass on only the text. @param {ToolResult} result @returns {Reply} */
function replyIn({ content }) {
  const text = content?.[0]?.text ?? "There was no answer.";
  try {
    return JSON.parse(text);
  } catch {
    return { error: { message: text } };
  }
}

/** @param {HostContext} context */
function follow(context) {
  const { style } = document.documentElement;
  style.colorScheme = Object.assign(host, context).theme ?? "";
  for (const [name, value] of Object.entries(context.styles?.variables ?? {})) style.setProperty(name, value);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @returns {HTMLElementTagNameMap[Tag]}
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string | false | undefined)[]} children
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** @param {Reply} reply */
function show({ error, results = [], total = 0, nextOffset, warnings = [] }) {
  const lists = [...Map.groupBy(results, ({ list }) => list)].map(([name, reminders]) =>
    listOf(name, reminders)
  );
  const more = make("button", { className: "more" }, `Show more (${total - (nextOffset ?? 0)} left)`);
  more.onclick = async () => {
    // Ticks have moved the later pages, so all that is shown is asked for again.
    const shown = [];
    /** @type {Reply} */
    let page = { nextOffset: 0 };
    while (page.nextOffset !== undefined && shown.length <= results.length + changes.size) {
      page = await callTool("reminders_show", { ...filter, offset: page.nextOffset });
      shown.push(...page.results ?? []);
    }
    if (page.error) more.after(make("p", { className: "note failed", role: "alert" }, page.error.message));
    else show({ ...page, results: shown });
  };
  document.querySelector("main")?.replaceChildren(
    ...lists,
    ...results.length > 0
      ? []
      : [make("p", { className: error ? "empty failed" : "empty" }, error?.message ?? "No reminders match.")],
    ...nextOffset === undefined ? [] : [more],
    ...warnings.map((warning) => make("p", { className: "note" }, warning)),
  );
}

/** @param {string} name @param {Reminder[]} reminders */
function listOf(name, reminders) {
  const ids = new Set(reminders.map(({ id }) => id.toUpperCase()));
  // A subtask whose parent did not match stands on its own.
  const byParent = Map.groupBy(
    reminders,
    ({ parentId = "" }) => ids.has(parentId.toUpperCase()) ? parentId.toUpperCase() : "",
  );
  /** @param {Reminder[] | undefined} some @returns {HTMLElement | undefined} */
  const items = (some) =>
    some &&
    make(
      "ul",
      {},
      ...some.map((one) => make("li", {}, rowOf(one), items(byParent.get(one.id.toUpperCase())))),
    );
  const sections = [...Map.groupBy(byParent.get("") ?? [], ({ section = "" }) => section)]
    .sort(([a], [b]) => Number(a !== "") - Number(b !== ""));
  return make(
    "section",
    {},
    make("h2", {}, name, make("span", {}, `${reminders.length}`)),
    ...sections.flatMap(([section, some]) => [section !== "" && make("h3", {}, section), items(some)]),
  );
}

/** @param {Reminder} reminder */
function rowOf(reminder) {
  const { id, name, body, dueDate, priority = 0, flagged, tags = [], recurrence, assignee, isCompleted } =
    reminder;
  const marks = priority === 0 ? "" : priority < 5 ? "!!!" : priority === 5 ? "!!" : "!";
  const outcome = make("div", { className: "outcome", role: "status" });
  const text = make(
    "div",
    { className: "text" },
    make(
      "label",
      { htmlFor: id },
      marks !== "" && make("span", { className: "priority", title: "Priority" }, marks),
      name,
    ),
    body !== undefined && make("div", { className: "body" }, body),
    make(
      "div",
      { className: "facts" },
      dueDate &&
        make("span", { className: !isCompleted && isPast(dueDate) ? "late" : "" }, dateText(dueDate)),
      recurrence && make("span", {}, "↻ Repeats"),
      assignee && make("span", {}, assignee),
      ...tags.map((tag) => make("span", { className: "tag" }, `#${tag}`)),
    ),
    outcome,
  );
  const flag = flagged && make("span", { className: "flag", role: "img", ariaLabel: "Flagged" }, "⚑");
  const row = make("div", { className: isCompleted ? "row done" : "row" }, text, flag);
  if (canTick) addBox(row, outcome, reminder);
  return row;
}

/** @param {HTMLElement} row @param {HTMLElement} outcome @param {Reminder} reminder */
function addBox(row, outcome, { id, name, isCompleted }) {
  const box = make("input", { id, type: "checkbox", checked: isCompleted });
  const undo = make(
    "button",
    { hidden: true, ariaLabel: `Undo: ${name}`, onclick: () => box.click() },
    "Undo",
  );
  /** The tick that a second click takes back. @type {string | undefined} */
  let change;
  // A box that is really disabled would lose the keyboard's focus.
  box.onclick = () => box.ariaDisabled !== "true";
  box.onchange = async () => {
    const completed = box.checked;
    box.ariaDisabled = "true";
    const reply =
      await (change
        ? callTool("undo", { change })
        : callTool("reminders_complete", { identifier: id, completed }));
    const isGone = !change && reply.error?.code === "not_found";
    const failure = isGone ? { message: "It is no longer in Reminders." } : reply.error ?? reply.failed?.[0];
    const next = reply.nextDueDate && `Done. Next: ${dateText(reply.nextDueDate)}`;
    outcome.classList.toggle("failed", Boolean(failure));
    outcome.textContent = failure
      ? `That failed. ${failure.message}`
      : [next, ...reply.warnings ?? []].join(" ").trim();
    // A second tick would complete the next date too.
    box.ariaDisabled = String(Boolean(next));
    if (failure) return void (box.checked = !completed);
    if (change) changes.delete(id);
    else changes.set(id, `${completed ? "completed" : "reopened"} ${JSON.stringify(name)} (${id})`);
    change = reply.irreversible ? undefined : reply.change;
    if (document.activeElement === undo) box.focus();
    undo.hidden = !change;
    row.classList.toggle("done", completed);
    const text = `In the view, the user has ${[...changes.values()].join(", ") || "changed nothing"}.`;
    request("ui/update-model-context", { content: [{ type: "text", text }] }).catch(() => {});
  };
  row.prepend(box);
  row.querySelector(".text")?.after(undo);
}

/** The day of an instant where the user is, as an all-day date is written. @param {Date} date */
function dayOf(date) {
  return date.toLocaleDateString("sv", { timeZone: host.timeZone });
}

/** @param {string} due */
function isPast(due) {
  return due.includes("T") ? Date.parse(due) < Date.now() : due < dayOf(new Date());
}

/** @param {string} due */
function dateText(due) {
  const { locale, timeZone } = host;
  const [day, today] = [due.includes("T") ? dayOf(new Date(due)) : due, dayOf(new Date())];
  const days = (Date.parse(day) - Date.parse(today)) / DAY_MS;
  const year = day.slice(0, 4) === today.slice(0, 4) ? undefined : "numeric";
  const date = Math.abs(days) <= 1
    ? new Intl.RelativeTimeFormat(locale, { numeric: "auto" }).format(days, "day").replace(
      /^./,
      (first) => first.toUpperCase(),
    )
    : new Date(day).toLocaleDateString(locale, {
      timeZone: "UTC",
      weekday: "short",
      day: "numeric",
      month: "short",
      year,
    });
  return due.includes("T")
    ? `${date}, ${new Date(due).toLocaleTimeString(locale, { timeZone, timeStyle: "short" })}`
    : date;
}
