import assert from "node:assert/strict";
import {
  boundOf,
  formatWhen,
  parseDue,
  parseFilterDate,
  parsePastDate,
} from "../../lib/common/dates/dates.ts";
import { MEANINGS, phrasesOf, REFUSALS, WALL_CLOCK } from "./dates_phrases.ts";

const clock = (wall, zone = "Europe/Berlin") => Temporal.PlainDateTime.from(wall).toZonedDateTime(zone);
const NOW = clock(WALL_CLOCK);
const due = (text, now = NOW) => formatWhen(parseDue(text, now, "due_date"));
const filter = (text, now = NOW) => formatWhen(parseFilterDate(text, now, "due_before"));
const past = (text) => formatWhen(parsePastDate(text, NOW, "modified_after"));

for (const zone of ["Europe/Berlin", "America/Los_Angeles", "Asia/Kathmandu", "Pacific/Kiritimati"]) {
  Deno.test(`each phrase means the same day and local time in ${zone}`, () => {
    for (const [text, meaning] of phrasesOf(MEANINGS)) {
      const expected = meaning.includes("T")
        ? clock(meaning, zone).toString({ timeZoneName: "never" })
        : meaning;
      assert.equal(due(text, clock(WALL_CLOCK, zone)), expected, text);
    }
  });
}

Deno.test("letter case, stray spaces, Unicode form and a closing full stop change nothing", () => {
  for (const [text] of phrasesOf(MEANINGS)) {
    const spaced = ` ${text.replaceAll(" ", " \u00a0")}\n`;
    for (const variant of [text.toUpperCase(), spaced, text.normalize("NFD"), text.replace(/\.?$/, ".")]) {
      assert.equal(due(variant), due(text), variant);
    }
  }
});

Deno.test("a refusal names the field, the text, the cause and a spelling that works", () => {
  for (const [text, cause] of phrasesOf(REFUSALS)) {
    assert.throws(() => due(text), ({ code, message }) => {
      assert.equal(code, "invalid_argument");
      assert.ok(message.startsWith(`due_date: "${text}" `) && message.includes(cause), message);
      const spellings = [...message.split(". Write ")[1].matchAll(/"(.+?)"/g)];
      assert.ok(spellings.length > 0, message);
      for (const [, spelling] of spellings) due(spelling);
      return true;
    }, text);
  }
});

Deno.test("every month and weekday is known by name in the three languages", () => {
  for (const language of ["en-US", "en-GB", "de", "nl"]) {
    for (const width of ["long", "short"]) {
      for (let month = 1; month <= 12; month++) {
        const day = Temporal.PlainDate.from({ year: 2027, month, day: 7 + month });
        const text = day.toLocaleString(language, {
          weekday: width,
          day: "numeric",
          month: width,
          year: "numeric",
        });
        assert.equal(due(text), day.toString(), text);
      }
    }
  }
});

Deno.test("an offset is honoured and the moment is shown in the clock's zone", () => {
  for (
    const time of [
      "T09:00Z",
      "t09:00:00z",
      " 09:00 UTC",
      "T10:00+01:00[Europe/London]",
      "T04:00:00.250-05:00",
      " 14:30:00 +0530",
      "T04:00\u221205:00",
    ]
  ) {
    assert.equal(due(`2027-07-01${time}`), "2027-07-01T11:00:00+02:00", time);
  }
});

Deno.test("a filter keeps a date in this year and a time on this day", () => {
  assert.equal(filter("Dec 1"), "2026-12-01");
  assert.equal(filter("3.4."), "2026-04-03");
  assert.equal(filter("9am"), "2026-12-23T09:00:00+01:00");
  assert.equal(filter("Wednesday 9am"), "2026-12-23T09:00:00+01:00");
  assert.equal(filter("Monday"), "2026-12-28");
  assert.throws(() => filter("Feb 29"), /due_before: .* no day 29 in month 2 of 2026/);
});

Deno.test("a filter on the past reads a bare weekday as the latest one", () => {
  assert.deepEqual(
    ["Monday", "this Monday", "Wednesday", "Friday", "next Friday", "Dec 1"].map(past),
    ["2026-12-21", "2026-12-21", "2026-12-23", "2026-12-18", "2027-01-01", "2026-12-01"],
  );
});

Deno.test("a filter on the past reads a date with no year as the latest one", () => {
  assert.deepEqual(
    ["Dec 23", "Dec 24", "29.2.", "24.12.2027"].map(past),
    ["2026-12-23", "2025-12-24", "2024-02-29", "2027-12-24"],
  );
});

Deno.test("next Friday is the Friday of next week on every day of this one", () => {
  for (let day = 21; day <= 27; day++) assert.equal(due("next Friday", NOW.with({ day })), "2027-01-01");
});

Deno.test("counting crosses the end of a year and stops at the end of a short month", () => {
  const lastMinute = clock("2026-12-31T23:59:30.5", "America/Los_Angeles");
  assert.equal(due("today", lastMinute), "2026-12-31");
  assert.equal(due("Dec 31", lastMinute), "2026-12-31");
  assert.equal(due("in 1 minute", lastMinute), "2027-01-01T00:00:30-08:00");
  assert.equal(filter("tomorrow", lastMinute), "2027-01-01");
  assert.equal(due("in 2 months", lastMinute), "2027-02-28");
  assert.equal(due("yesterday", clock("2027-01-01T00:01", "Pacific/Auckland")), "2026-12-31");
});

Deno.test("across a clock change, days keep the wall time and hours are elapsed time", () => {
  const spring = clock("2027-03-27T12:00");
  assert.equal(due("tomorrow at noon", spring), "2027-03-28T12:00:00+02:00");
  assert.equal(due("in 24 hours", spring), "2027-03-28T13:00:00+02:00");
  const autumn = clock("2027-11-07T00:30", "America/New_York");
  assert.equal(due("in 2 hours", autumn), "2027-11-07T01:30:00-05:00");
  assert.equal(due("in 1 day", autumn), "2027-11-08");
});

Deno.test("a wall time that is skipped or repeated is refused with both moments", () => {
  assert.throws(() => due("28.03.2027 02:30"), /does not exist.*T01:30:00\+01:00.*T03:30:00\+02:00/);
  assert.throws(() => due("2027-10-31T02:30"), /occurs twice.*T02:30:00\+02:00.*T02:30:00\+01:00/);
  assert.equal(due("2027-10-31T02:30:00+01:00"), "2027-10-31T02:30:00+01:00");
});

Deno.test("a bare day is bounded by its own start and end, and a moment by itself", () => {
  const bounds = (text, zone) =>
    ["before", "after"].map((side) => boundOf(parseFilterDate(text, NOW, "due"), side, zone).toString());
  assert.deepEqual(bounds("2027-03-28", "Europe/Berlin"), ["2027-03-27T23:00:00Z", "2027-03-28T22:00:00Z"]);
  // This day starts at 01:00.
  assert.deepEqual(bounds("2022-09-11", "America/Santiago"), [
    "2022-09-11T04:00:00Z",
    "2022-09-12T03:00:00Z",
  ]);
  assert.deepEqual(bounds("today 9am", "Europe/Berlin"), ["2026-12-23T08:00:00Z", "2026-12-23T08:00:00Z"]);
});

Deno.test("a text past the limit is refused without being repeated", () => {
  assert.equal(due("today".padEnd(1000)), "2026-12-23");
  assert.throws(
    () => due("9".repeat(1001)),
    ({ message }) => /too long/.test(message) && message.length < 300,
  );
});

Deno.test("the process's own time zone changes nothing", async () => {
  const texts = phrasesOf(MEANINGS).map(([text]) => text);
  const script = `
    import { formatWhen, parseDue } from "${import.meta.resolve("../../lib/common/dates/dates.ts")}";
    const now = Temporal.ZonedDateTime.from("${NOW}");
    const dates = ${JSON.stringify(texts)}.map((text) => formatWhen(parseDue(text, now, "due_date")));
    console.log(JSON.stringify([Temporal.Now.timeZoneId(), dates]));`;
  for (const TZ of ["Pacific/Kiritimati", "Pacific/Pago_Pago"]) {
    const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["eval", script], env: { TZ } })
      .output();
    assert.deepEqual(JSON.parse(new TextDecoder().decode(stdout)), [TZ, texts.map((text) => due(text))]);
  }
});

Deno.test("a time zone after the time is honoured", () => {
  for (
    const text of [
      "Fri, 15 Jan 2027 09:00 GMT",
      "Fri, 15 Jan 2027 04:00:00 -0500",
      "Fri Jan 15 2027 10:00:00 GMT+0100 (Central European Standard Time)",
      "Jan 15 4am EST",
      "Jan 15 at 1am PT",
      "Jan 15 4am Eastern time",
      "Jan 15 14:30 UTC+5:30",
      "Jan 15 11:00 +02:00",
      "15.1.2027 10 Uhr MEZ",
      "15 januari 10:00 (CET)",
      "2027-01-15 18:00 Asia/Tokyo",
      "2027-01-15T04:00[America/New_York]",
    ]
  ) assert.equal(due(text), "2027-01-15T10:00:00+01:00", text);
  assert.equal(due("July 1 3pm ET"), "2027-07-01T21:00:00+02:00");
  assert.equal(due("9am EST"), "2026-12-23T15:00:00+01:00");
});

Deno.test("a filter on the past looks back for a bare length or day of the month", () => {
  assert.deepEqual(
    ["7 days", "2h", "the 24th", "start of the month", "start of the year", "first Monday of March"].map(
      past,
    ),
    ["2026-12-16", "2026-12-23T12:20:00+01:00", "2026-11-24", "2026-12-01", "2026-01-01", "2026-03-02"],
  );
});

Deno.test("a day of the month skips the months that lack it, and a filter keeps it in this month", () => {
  assert.equal(due("the 31st", clock("2027-02-01T09:00")), "2027-03-31");
  assert.equal(filter("the 15th"), "2026-12-15");
});

Deno.test("since a bare day starts where the day starts", () => {
  const today = parsePastDate("today", NOW, "modified_since");
  assert.equal(boundOf(today, "since", NOW.timeZoneId).toString(), "2026-12-22T23:00:00Z");
});

Deno.test("regional names and uncommon abbreviations are known", () => {
  const months = { "Jänner": "01", Feber: "02", Mrz: "03", Maerz: "03", "Mär": "03", Sept: "09" };
  for (const [name, month] of Object.entries(months)) assert.equal(due(`5 ${name} 2027`), `2027-${month}-05`);
  const week = ["zon", "ma", "din|Tues", "woe|Weds", "dond|Thur|Thurs", "vrij", "zat"];
  for (const [day, names] of week.entries()) {
    for (const name of names.split("|")) {
      assert.equal(parseDue(name, NOW, "due_date").dayOfWeek % 7, day, name);
    }
  }
});
