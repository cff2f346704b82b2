import { delimit } from "../labels.ts";
import type { CallResult, Message, ModelRequest } from "../model.ts";
import type { Outcome, OwnerEvent, SummaryRequest } from "./events.ts";
import { type CallState, lastApproval, type RunState } from "./state.ts";

export type Additions = Pick<
  Extract<OwnerEvent, { type: "model.requested" }>,
  "take" | "notes" | "previews" | "objects" | "required"
>;

// Stored runs are replayed through this file, and providers sign and cache what it produces.
// It must give the same text for the same events in every version, so all wording lives in the events.

export function outcomeText(outcome: Outcome): string {
  if (outcome.status !== "ok") return outcome.message;
  return outcome.text ?? (typeof outcome.output === "string" ? outcome.output : JSON.stringify(outcome.output));
}

/** What a request adds to the history: the last turn's results, the runtime's notes, the unread messages, and a change of tools. */
export function nextMessages(run: RunState, { take = 0, notes = [], previews = {} }: Additions): Message[] {
  const messages: Message[] = [];
  if (run.reply && run.turn.length > 0) {
    const results = run.turn.map((call): CallResult => {
      const { id, outcome, gathered, sighting } = call;
      if (!outcome) throw new Error(`A request was made before \`${id}\` had a result.`);
      const { images, files } = outcome.status === "ok" ? outcome : {};
      const text = previews[id] ?? outcomeText(outcome);
      // The other outcomes are the runtime's own advice, which the model must not take for data.
      const isData = (outcome.status === "ok" || outcome.status === "error") && text.trim() !== "";
      return {
        text: isData && gathered.some(({ kind }) => kind === "untrusted") ? delimited(outcome, text) : text,
        isError: outcome.status !== "ok",
        ...(images && { images }),
        ...(files && { files }),
        ...(sighting && outcome.status === "ok" && { output: outcome.output }),
        ...(isConfirmed(call) && { isConfirmed: true }),
      };
    });
    messages.push({ role: "results", to: run.reply.message, results });
  }
  for (const text of notes) messages.push({ role: "user", text });
  for (const { message } of run.unread.slice(0, take)) messages.push(message);
  if (run.sent && run.sent.tools !== run.tools) {
    messages.push({ role: "tools", before: run.sent.tools, after: run.tools });
  }
  return messages;
}

const delimitedTexts = new WeakMap<Outcome, { text: string; delimited: string }>();

/** A step makes its messages three times: to plan a compaction, to reserve, and in the fold. */
function delimited(outcome: Outcome, text: string): string {
  let last = delimitedTexts.get(outcome);
  if (last?.text !== text) delimitedTexts.set(outcome, (last = { text, delimited: delimit(text) }));
  return last.delimited;
}

function isConfirmed(call: CallState): boolean {
  const { request, answer } = lastApproval(call) ?? {};
  return answer?.decision === "approved" && request?.kind === "approval" && !!request.guards?.includes("sighting");
}

/** Whether a request answers a reply that was sent back, or whose calls were all mistakes. */
export function corrects({ turn }: RunState, { objects = false }: Additions): boolean {
  return objects || (turn.length > 0 && turn.every(({ outcome }) => needsCorrection(outcome)));
}

export function needsCorrection(outcome: Outcome | undefined): boolean {
  return outcome?.status === "error" && (outcome.kind === "input" || outcome.kind === "logic");
}

/** The request that was just journaled. */
export function requestOf(
  { instructions, history, tools, wishes }: RunState,
  { summary, maxOutputTokens }: { summary?: SummaryRequest; maxOutputTokens?: number },
): ModelRequest {
  if (typeof summary === "object") {
    const messages = [{ role: "user", text: summary.prompt } as const];
    return { instructions: summary.instructions, messages, tools: [], maxOutputTokens };
  }
  const request = { instructions: instructions?.first ?? "", messages: [...history], tools, maxOutputTokens };
  return { ...request, ...wishes, ...(summary && { compact: true }) };
}
