import type { JournalEvent } from "../core/journal/events.ts";
import { plural, shorten } from "../core/text.ts";
import { escapeLine, showJson } from "./escape.ts";

type Notice = Extract<JournalEvent, { type: "signal.received" | `rollback.${string}` }>;

/** The name under which an A2A push wakes its call. */
const PUSH_SIGNAL = /^a2a-[\da-f]{16}$/;

/** A signal, or a stage of a rollback, in words. A rollback is first told of when its list is known. */
export function noticeOf(event: Notice): string | undefined {
  if (event.type === "signal.received") {
    if (PUSH_SIGNAL.test(event.name) && event.value === null && !event.by)
      return "A remote agent sent word of its task";
    const value = event.value === null ? "" : `: ${shorten(showJson(event.value), 300)}`;
    return escapeLine(`Signal \`${event.name}\` received${event.by ? ` from ${event.by}` : ""}`) + value;
  }
  if (event.type !== "rollback.planned") return event.type === "rollback.finished" ? "The rollback ended" : undefined;
  const lasting = event.reversals.flatMap(({ tool, obstacle }) =>
    obstacle === undefined ? [] : ` \`${tool}\` cannot be reversed: ${obstacle}`,
  );
  return `Rolling back ${plural(event.reversals.length, "effect")}.${lasting.join("")}`;
}
