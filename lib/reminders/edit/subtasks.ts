import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import type { Daemon } from "../app/daemon.ts";
import { reminderNamed, writableList } from "../library.ts";
import { idKey, inList } from "../model.ts";
import { showReminder } from "../show.ts";
import { setCompleted } from "./editor.ts";
import { readBack, type Writer } from "./writer.ts";

/** The tools for subtasks. */
export class Subtasks {
  #ownDaemon?: Daemon;

  constructor(private readonly writer: Writer, private readonly newDaemon: () => Daemon) {}

  add(parentName: string, title: string, call: Call): Promise<Reply> {
    const { library } = this.writer;
    return this.writer.exclusively(call, async () => {
      const { reminder: parent, reading } = await library.find(parentName, "open", call);
      const list = writableList(reading.lists, parent.listId);
      if (parent.extras.parentId) {
        throw new ToolError(
          "invalid_argument",
          `"${parent.title}" is itself a subtask, and Reminders has one level. Use ${parent.extras.parentId}.`,
        );
      }
      // ReminderKit is private and can crash, so it gets a short-lived daemon of its own.
      const daemon = this.#ownDaemon = this.newDaemon();
      const { createdId } = await daemon.write({ op: "addSubtask", parentId: parent.id, title }, call)
        .finally(() => daemon.close());
      const id = readBack(createdId ? [createdId] : []);
      const extras = this.writer.noteCreated(id, idKey(parent.id));
      // ReminderKit has read it back already, so it exists even if EventKit is slow to show it.
      const fetched = await library.read({ ids: [id] }, call).catch(() => undefined);
      const record = fetched?.reminders[0] ?? { id, listId: list.id, title, priority: 0, completed: false };
      return showReminder(inList(record, list, extras), call.now.timeZoneId);
    });
  }

  complete(parentName: string, name: string, completed: boolean, call: Call): Promise<Reply> {
    return this.writer.exclusively(call, async () => {
      const { reminder: parent, reading } = await this.writer.library.findWithFamily(
        parentName,
        "open",
        call,
      );
      const gap = reading.gap("parentId");
      if (gap) {
        throw new ToolError(
          gap.code,
          `Subtasks cannot be told from other reminders; reminders_complete works on them too. ${gap.message}`,
        );
      }
      const advice = `It must be a subtask of "${parent.title}"; reminders_get lists them.`;
      const prefer = completed ? "open" : "completed";
      const reminder = reminderNamed(reading.subtasksOf([parent]), name, prefer, call, advice);
      return setCompleted(this.writer, { reminder, reading }, completed, call);
    });
  }

  async close(): Promise<void> {
    await this.#ownDaemon?.close();
  }
}
