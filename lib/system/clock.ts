/** The present moment, in the time zone that the Mac has now. A `TZ` in the environment wins. */
export function localNow(): Temporal.ZonedDateTime {
  // V8 keeps the zone that it found at the start. Deno has it look again, for Temporal, Date and Intl alike,
  // whenever TZ is set or deleted, even if there was none to delete.
  if (!Deno.env.get("TZ")) Deno.env.delete("TZ");
  return Temporal.Instant.fromEpochMilliseconds(Date.now()).toZonedDateTimeISO(Temporal.Now.timeZoneId());
}
