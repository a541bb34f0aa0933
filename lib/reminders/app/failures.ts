import { notStarted } from "../../common/call.ts";
import { type ErrorCode, outcomeUnknown, ToolError } from "../../common/errors.ts";
import type { Failure } from "./protocol.ts";

const SETTINGS = "System Settings > Privacy & Security > Reminders";
const ALLOW_ACCESS = `Under ${SETTINGS}, switch on reminders-daemon, then try again.`;
const NO_PROMPT = "If it is not listed and no prompt appears, start the server from Terminal with " +
  "APPLE_NOTES_REMINDERS_MCP_DISCLAIM=0, so that macOS asks in Terminal's name.";

const FAILED_VALIDATION = "com.apple.reminderkit -3002";

type Refusal = [ErrorCode, string];

const NO_PLACES: Refusal = ["unsupported", "This list's account has no location alarms. Use another list."];
const NO_LISTS: Refusal = ["unsupported", "This account does not let lists be added or deleted."];

const REFUSALS: Record<string, Refusal> = {
  "EKErrorDomain 6": ["unsupported", "The list is read-only. Use another list."],
  "EKErrorDomain 8": [
    "invalid_argument",
    "An early alarm is further ahead than the reminder repeats. Give fewer minutes.",
  ],
  "EKErrorDomain 16": ["unsupported", "This list cannot be renamed or deleted."],
  "EKErrorDomain 17": NO_LISTS,
  "EKErrorDomain 18": ["invalid_argument", "A repeating reminder needs a due date. Give due_date too."],
  "EKErrorDomain 19": NO_PLACES,
  "EKErrorDomain 20": NO_PLACES,
  "EKErrorDomain 21": NO_PLACES,
  "EKErrorDomain 24": NO_LISTS,
  "EKErrorDomain 29": ["permission_denied", `macOS refused access to Reminders. ${ALLOW_ACCESS}`],
};

/** Words what the daemon reported for the person who asked. */
export function explain({ kind, message, domain, code }: Failure): ToolError {
  switch (kind) {
    case "denied":
      return new ToolError("permission_denied", `${message} ${ALLOW_ACCESS} ${NO_PROMPT}`);
    case "unanswered":
      return new ToolError(
        "permission_denied",
        `${message} Try again and click Allow in the prompt, or switch on reminders-daemon under ` +
          `${SETTINGS}. ${NO_PROMPT}`,
      );
    case "invalid":
      return new ToolError("invalid_argument", message);
    case "missing":
      return new ToolError("not_found", `${message} It was deleted or moved a moment ago; look it up again.`);
    case "unsupported":
      return new ToolError("unsupported", `${message} Do this in Reminders instead.`);
    case "conflict":
      return new ToolError("conflict", message);
    case "late":
      return notStarted();
    case "unknown":
      return outcomeUnknown("Reminders", message);
    case "refused": {
      if (`${domain} ${code}` === FAILED_VALIDATION) {
        return new ToolError(
          "unsupported",
          `Reminders refused, saying "${message}". That can happen when a move ` +
            "would leave subtasks behind or involves a shared list. Do this in Reminders instead.",
        );
      }
      const number = domain ? ` (${domain} ${code})` : "";
      const [errorCode, advice] = REFUSALS[`${domain} ${code}`] ??
        [
          "unavailable",
          `Reminders refused, saying "${message}"${number}. Open Reminders to check the account.`,
        ];
      return new ToolError(errorCode, advice);
    }
  }
}
