import { ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import type { Reminder } from "../model.ts";

/** What this server has shown of each body, so that nobody overwrites text that they have not seen. */
export class ShownBodies {
  /** By id. `upTo` is how far the body was shown, from its start and without a gap. */
  readonly #shown = new Map<string, { body: string; upTo: number }>();

  /** `part` is what the caller has seen of its body, from `offset` on. */
  add({ id, notes: body = "" }: Reminder, part = body, offset = 0): void {
    if (part === "" && body !== "") return;
    const earlier = this.#shown.get(id);
    const upTo = earlier?.body === body ? earlier.upTo : 0;
    this.#shown.set(id, { body, upTo: offset > upTo ? upTo : Math.max(upTo, offset + part.length) });
  }

  /** `replies` show some of `reminders`, and may have cut them. */
  addFrom(replies: readonly Reply[], reminders: readonly Reminder[], offset = 0): void {
    const bodies = new Map(replies.map(({ id, body }) => [id, typeof body === "string" ? body : ""]));
    for (const one of reminders) if (bodies.has(one.id)) this.add(one, bodies.get(one.id), offset);
  }

  requireReplaceable({ id, notes: present = "" }: Reminder, body: string, force = false): void {
    const plain = (text: string): string => text.replaceAll("\r\n", "\n").trim();
    if (plain(body).includes(plain(present))) return;
    const shown = this.#shown.get(id);
    if (shown && shown.body !== present) {
      throw new ToolError(
        "conflict",
        "The body has changed since it was shown. Read it again with reminders_get, and build on that.",
      );
    }
    if (force || shown?.upTo === present.length) return;
    const unseen = shown
      ? `Only a part of the body's ${present.length} characters has been shown. Read the rest with reminders_get and offset`
      : "The reminder has a body that has not been shown. Read it with reminders_get";
    throw new ToolError("conflict", `${unseen}, or give force: true to replace it unread.`);
  }
}
