// @ts-self-types="./borrowed.d.ts"
export { createMac } from "../../tests/simulated_mac/mac.ts";
export { installReminders } from "../../tests/simulated_mac/reminders/setup.ts";
export { spawnServer } from "../../tests/support/client.ts";
