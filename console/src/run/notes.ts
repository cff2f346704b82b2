import type { JournalEvent } from "../../../src/core/journal/events.ts";
import type { Fact } from "../../../src/core/journal/facts.ts";
import { plural } from "../../../src/core/text.ts";
import { formatDuration } from "../../../src/display/duration.ts";
import { noticeOf } from "../../../src/display/notices.ts";

export interface Note {
  tone: "plain" | "warn" | "bad";
  text: string;
}

const plain = (text: string): Note => ({ tone: "plain", text });
const warn = (text: string): Note => ({ tone: "warn", text });

export const by = (name: string | undefined) => (name ? ` by ${name}` : "");
export const because = (reason: string | undefined) => (reason ? `: ${reason}` : "");

function retrying({ retryAt, at }: { retryAt?: number; at: number }): string {
  return retryAt === undefined ? "" : ` Next try in ${formatDuration(retryAt - at)}.`;
}

/** What an event has to say in a sentence, beyond the entry that it belongs to. */
export function noteOf(event: JournalEvent): Note | undefined {
  switch (event.type) {
    case "run.rested":
      if (event.status === "failed") return { tone: "bad", text: `Failed${because(event.reason)}` };
      return event.status === "stopped" && event.cause !== "cancelled"
        ? warn(`Stopped${because(event.reason)}`)
        : undefined;
    case "warning.raised":
      return warn(event.message);
    case "resume.requested":
      return plain("Resumed");
    case "cancel.requested":
      return warn(`Cancelled${by(event.by)}${because(event.reason)}`);
    case "undo.requested":
      return plain(`Undo of ${plural(event.reversals.length, "effect")} requested${by(event.by)}`);
    case "signal.received":
    case "rollback.planned":
    case "rollback.finished":
      return (event.type === "rollback.planned" ? warn : plain)(noticeOf(event) ?? "");
    case "history.compacted":
      return plain("The history was compacted");
    case "model.failed":
      return { tone: "bad", text: event.message + retrying(event) };
    case "model.settled":
      return event.draft?.reason === undefined ? undefined : plain(`Passed over: ${event.draft.reason}`);
    case "wait.opened":
      if (event.request.kind !== "timer") return undefined;
      return plain(`Paused until ${new Date(event.request.until).toLocaleString()}${because(event.request.reason)}`);
    case "call.failed":
      return event.retryAt === undefined ? undefined : warn(`An attempt failed: ${event.failure.message}`);
    case "call.scored":
      return plain(event.score.reason);
    case "call.granted":
      return plain(event.reason);
    case "call.settled":
      return plain(`Settled${by(event.by)}: it ${event.happened ? "happened" : "did not happen"}`);
    case "call.recorded":
      return factNote(event.fact);
    default:
      return undefined;
  }
}

function factNote(fact: Fact): Note | undefined {
  switch (fact.type) {
    case "egress":
      return fact.allowed
        ? plain(`Connected to ${fact.host}:${fact.port}`)
        : warn(fact.reason ?? `Refused ${fact.host}:${fact.port}`);
    case "artifact":
      return plain(`Made \`${fact.path}\``);
    case "evidence":
      return (fact.passed ? plain : warn)(`\`${fact.command}\` ${fact.passed ? "passed" : "failed"}`);
    case "leftover":
      return warn(fact.reason);
    default:
      return undefined;
  }
}
