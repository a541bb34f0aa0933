/**
 * The settings of the Claude Desktop bundle, each with the environment variable that carries it. As arguments
 * they would not do: the client cannot repeat an option, or leave out one that is not set.
 */
export const SETTINGS = {
  exclude_folders: "APPLE_NOTES_MCP_EXCLUDE_FOLDERS",
  exclude_lists: "APPLE_NOTES_MCP_EXCLUDE_LISTS",
  core_tools: "APPLE_NOTES_MCP_CORE_TOOLS",
} as const;

export type Environment = Pick<Deno.Env, "get">;

/** The parts between its commas. */
export function settingFromEnv(name: keyof typeof SETTINGS, env: Environment): string[] {
  const value = env.get(SETTINGS[name]) ?? "";
  // A client leaves the placeholder in for a setting that has no value.
  if (value === `\${user_config.${name}}`) return [];
  return value.split(",").map((part) => part.trim()).filter(Boolean);
}
