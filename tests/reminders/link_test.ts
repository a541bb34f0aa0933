import assert from "node:assert/strict";
import { testOnBoth } from "./support.ts";

testOnBoth(
  "without ReminderKit, a link shows in the body once, follows the url, and leaves the notes whole",
  { library: {}, withoutReminderKit: true },
  async (s) => {
    const made = await s.call("reminders_create", {
      name: "Link",
      body: "Notes",
      url: "https://example.com",
    });
    assert.deepEqual([made.url, made.body], ["https://example.com", "Notes\n\nhttps://example.com"]);
    const body = async (fields) =>
      (await s.call("reminders_update", { identifier: made.id, ...fields })).body;
    assert.equal(await body({ url: "https://example.com" }), made.body);
    assert.equal(await body({ body: made.body }), made.body);
    assert.equal(await body({ body: "New" }), "New\n\nhttps://example.com");
    assert.equal(await body({ url: "example.org/ä b" }), "New\n\nhttps://example.org/%C3%A4%20b");
    assert.equal(await body({ url: "none" }), "New");
    assert.equal(
      await body({ url: "https://example.net", body: "See https://example.net." }),
      "See https://example.net.",
    );
    assert.equal(await body({ url: "none" }), "See https://example.net.");
  },
);

testOnBoth("a url is escaped only where it must be, and other text is no url", { library: {} }, async (s) => {
  for (
    const [url, stored] of [
      ["https://example.com/#/a#b", "https://example.com/#/a%23b"],
      ["http://[2001:db8::1]:8080/?a[]=1", "http://[2001:db8::1]:8080/?a%5B%5D=1"],
      ["tel:+49 30 1234", "tel:+49%2030%201234"],
    ]
  ) assert.equal((await s.call("reminders_create", { name: "x", url })).url, stored);
  for (const url of ["https://example.com/a\nhttps://example.org", "Note: call first"]) {
    await s.fails("reminders_create", { name: "x", url }, "invalid_argument", /not a link/);
  }
});
