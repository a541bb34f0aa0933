import { connect } from "../support/client.ts";
import { ACCOUNTS } from "../reminders/support.ts";

export const LIBRARY = {
  ...ACCOUNTS,
  reminders: [
    { title: "Voyage", flagged: true, tags: ["wander"], section: "Shortly", notes: "passport", priority: 1 },
    { title: "Luggage", parent: "Voyage", tags: ["trunks"], section: "Shortly" },
    { title: "Tickets", parent: "Voyage", completedDaysAgo: 3, link: "https://example.com/railway" },
    { title: "Dentist", inDays: 2, at: "09:30", section: "Eventually", url: "https://example.com/molars" },
    {
      title: "Rubbish",
      inDays: 1,
      rule: { frequency: "weekly", interval: 2, weekdays: [{ day: 5, week: 0 }] },
    },
    {
      title: "Bakery",
      alarms: [{
        place: { title: "Marketplace", latitude: 52.5, longitude: 13.4, radius: 80, leaving: false },
      }],
    },
    "Laundry",
    { title: "Faraway", list: "Other" },
    { title: "Invoice", list: "Job" },
  ],
};

const byId = (a, b) => a.id.localeCompare(b.id);

/** What the app holds, in an order and spelling that do not depend on how it came about. */
export function truth({ world }) {
  const { lists, reminders, order } = world.state();
  const inOrder = reminders.toSorted((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
  const siblings = Object.groupBy(inOrder, ({ parentId, listId }) => parentId ?? listId);
  const rows = reminders.map(({ modifiedAt: _, tags, alarms, ...row }) => {
    const all = {
      ...row,
      tags: tags?.toSorted(),
      alarms: alarms?.toSorted((a, b) => (a.offset ?? 1) - (b.offset ?? 1)),
    };
    return Object.fromEntries(Object.entries(all).filter(([, value]) => value && value.length !== 0));
  });
  return {
    lists: lists.map(({ sections = [], ...list }) => ({ ...list, sections })).sort(byId),
    reminders: rows.sort(byId),
    order: Object.fromEntries(
      Object.entries(siblings).map(([above, all]) => [above, all.map(({ title }) => title)]),
    ),
  };
}

/** What the read tools show, but for modification dates and the order of tags. */
export async function shown(server) {
  const reminders = await server.all("reminders_query_where");
  return {
    lists: (await server.all("reminders_list_lists")).sort(byId),
    reminders: reminders.map(({ modificationDate: _, tags, ...rest }) => ({
      ...rest,
      tags: tags?.toSorted(),
    }))
      .sort(byId),
  };
}

export const undo = (server, { change }) => server.call("undo", { change });

/** One call on a server that ends with it, as under `call`. */
export async function once({ args, clock }, tool, given) {
  await using server = await connect(args, { isLasting: false, now: () => clock.now });
  return await server.call(tool, given);
}
