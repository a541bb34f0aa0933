import assert from "node:assert/strict";
import { formatWhen } from "../../lib/common/dates/dates.ts";
import { readDue } from "../../lib/common/dates/due.ts";

function read(text, keptTime, zone = "Europe/Berlin") {
  const now = Temporal.ZonedDateTime.from(`2026-12-23T14:20[${zone}]`);
  const { when, warnings } = readDue(text, now, "due_date", keptTime && Temporal.PlainTime.from(keptTime));
  return [formatWhen(when), ...warnings].join(" | ");
}

Deno.test("a kept time goes on a new day, and a typed time wins over it", () => {
  assert.equal(read("2027-03-29", "02:30"), "2027-03-29T02:30:00+02:00");
  assert.equal(read("2027-03-28 09:00", "02:30"), "2027-03-28T09:00:00+02:00");
  assert.equal(read("2027-03-28"), "2027-03-28");
});

Deno.test("a kept time that the new day skips or repeats comes with a warning", () => {
  assert.match(read("2027-03-28", "02:30"), /^2027-03-28T03:30:00\+02:00 \| 02:30 .* does not exist/);
  assert.match(read("2027-10-31", "02:30"), /^2027-10-31T02:30:00\+02:00 \| 02:30 .* occurs twice/);
  assert.match(read("2027-10-03", "02:10", "Australia/Lord_Howe"), /^2027-10-03T02:40.* does not exist/);
});

Deno.test("an implausible year is kept, with a warning", () => {
  assert.match(read("2569-02-17"), /^2569-02-17 \| .*Buddhist calendar is 2026\.$/);
  for (const text of ["2207-02-17 09:00", "17.02.1970", "2024-12-24", "9999-12-31"]) {
    assert.match(read(text), / \| due_date is in the year .* Check the year\.$/);
  }
  for (const text of ["2026-01-01", "2056-02-17"]) assert.equal(read(text), text);
});

Deno.test("the same time is the reminder's own, or else the present one", () => {
  const now = Temporal.ZonedDateTime.from("2027-01-13T10:05[Europe/Berlin]");
  const wall = (text, kept) => readDue(text, now, "due_date", kept).when.toString().slice(0, 16);
  for (const text of ["Same time tomorrow", "morgen zur gleichen Zeit", "morgen om dezelfde tijd"]) {
    assert.equal(wall(text), "2027-01-14T10:05");
    assert.equal(wall(text, Temporal.PlainTime.from("17:30")), "2027-01-14T17:30");
  }
  assert.equal(wall("this time tomorrow", Temporal.PlainTime.from("17:30")), "2027-01-14T10:05");
  assert.deepEqual(["Monday next", "tomorrow week", "Friday week"].map((text) => wall(text)), [
    "2027-01-18",
    "2027-01-21",
    "2027-01-22",
  ]);
});
