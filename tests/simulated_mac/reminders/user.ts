// What a person does in Reminders.app. A reminder is named by its id or its title.
import { componentsOf, discard, newId, setSection } from "./state.ts";

export function userOf(edit) {
  function withReminder(name, work) {
    let result;
    edit((state) => {
      const row = state.reminders.find(({ id, title }) => id === name || title === name);
      if (!row) throw new Error(`There is no reminder ${name}.`);
      result = work(row, state);
    });
    return result;
  }
  const change = (name, fieldsOf) =>
    withReminder(name, (row) => {
      Object.assign(row, fieldsOf(row), { modifiedAt: Math.max(Date.now(), row.modifiedAt + 1) });
    });

  return {
    /** Sets fields of the state's row, such as `title` or `notes`. `due` is text, as in a spec. */
    edit: (name, { due, ...fields }) =>
      change(name, () => ({ ...fields, ...(due && { start: componentsOf(due), due: componentsOf(due) }) })),
    flag: (name, flagged = true) => change(name, () => ({ flagged })),
    tag: (name, tag) => change(name, ({ tags = [] }) => ({ tags: [...tags, tag] })),
    /** Adds one, beside any that it has. */
    link: (name, url) =>
      change(name, ({ link, moreLinks = [] }) => link ? { moreLinks: [...moreLinks, url] } : { link: url }),
    /** Like a new subtask, this leaves the reminder's modification date. */
    section: (name, section) => withReminder(name, (row, state) => setSection(state, row, section)),
    /** Returns its id. */
    addSubtask: (name, title) =>
      withReminder(name, ({ id: parentId, listId }, { reminders, order }) => {
        const id = newId();
        reminders.push({ id, listId, title, parentId, modifiedAt: Date.now() });
        order.push(id);
        return id;
      }),
    remove: (name) => withReminder(name, ({ id }, state) => discard(state, id)),
    emptyRecentlyDeleted: () => edit((state) => state.deleted = []),
  };
}
