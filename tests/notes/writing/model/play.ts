/** How many sequences a model test tries. */

/** Starts both servers and plays random events, checking the world after each. A failure shows what led to it. */
export async function play(world, { events, often, steps }) {
  try {
    await Promise.all([world.restart(0), world.restart(1)]);
    for (let step = 0; step < steps; step++) {
      const name = world.random.pick([...Object.keys(events), ...often]);
      world.log.push(`step ${step}: ${name}`);
      await events[name](world);
      world.check();
    }
  } catch (cause) {
    throw new Error(`${cause.message}\nafter:\n${world.log.slice(-30).join("\n")}`, { cause });
  }
}
