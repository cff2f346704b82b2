import type { JournalEvent, WaitRequest } from "../../core/journal/events.ts";
import { fold } from "../../core/journal/fold.ts";
import { emptyState, rootOf } from "../../core/journal/state.ts";
import { type Run, viewRun } from "../../core/journal/view.ts";
import { canonical } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { escapeText, showJson } from "../../display/escape.ts";
import { describeField, fieldsOf } from "../../display/fields.ts";
import type { Mask } from "../api/privacy.ts";

/** Something to tell a thread, of any length. With no title, it is the agent's own answer. */
export interface News {
  title?: string;
  text: string;
}

const STILL_WAITING = { title: "Still waiting", text: "The agent will see your message when its wait is over." };

/** What is new at the last of a tree's events, at which its root rests. A retry that fails as before is not. */
export function newsAtRest(events: readonly JournalEvent[], mask: Mask): News[] {
  const before = events.findLast(
    (event) => event !== events.at(-1) && event.type === "run.rested" && event.run === events[0]?.run,
  );
  const state = emptyState();
  let earlier: Run | undefined;
  for (const event of events) {
    fold(state, event);
    if (event === before) earlier = viewRun(state, rootOf(state));
  }
  const run = viewRun(state, rootOf(state));
  const since = new Set(events.filter(({ cursor }) => cursor > (before?.cursor ?? 0)).map(({ type }) => type));
  const wasSpokenTo = since.has("message.received");
  const ending = endingOf(run, mask);
  const isRepeat = !wasSpokenTo && earlier && canonical(endingOf(earlier, mask)) === canonical(ending);
  const unsettled = run.unsettled.filter(({ id }) => !earlier?.unsettled.some((each) => each.id === id));
  return [
    ...(isRepeat ? [] : ending),
    ...(wasSpokenTo && run.status === "waiting" && !since.has("wait.opened") ? [STILL_WAITING] : []),
    ...unsettled.map(({ id, tool, input }) => ({
      title: "A write may or may not have taken effect",
      text: `${tool} ${shorten(showJson(input), 500)}\nFind out, then: fairlead settle ${id} --happened (or --not-happened)`,
    })),
  ];
}

function endingOf(run: Run, mask: Mask): News[] {
  if (run.status === "done") {
    const answer = run.text.trim() === "" && run.output !== undefined ? showJson(run.output, 2) : run.text;
    return [answer.trim() === "" ? { title: "Done", text: "The agent had nothing to say." } : { text: answer }];
  }
  // An interrupted run is picked up by the next server.
  if (run.cause === undefined || run.cause === "interrupted") return [];
  if (run.cause === "cancelled") return [{ title: "Stopped", text: mask(run.reason) || "The run was cancelled." }];
  const next = run.report.next.slice(run.unsettled.length);
  return [{ title: `The run ${run.status}`, text: [mask(run.reason), ...next].join("\n") }];
}

export function newsOfQuestion({ question, schema }: Extract<WaitRequest, { kind: "question" }>): News {
  const fields = fieldsOf(schema)?.map(describeField);
  const isText = schema === undefined || (schema.type === "string" && schema.enum === undefined);
  const form = fields
    ? `Reply with a JSON object that has:\n${fields.join("\n")}`
    : `Reply with a value that fits ${showJson(schema)}`;
  return { title: "A question", text: `${escapeText(question)}\n\n${isText ? "Reply here to answer." : form}` };
}
