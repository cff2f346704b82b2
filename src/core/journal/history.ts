import type { Message } from "../model.ts";
import type { Outcome, OwnerEvent } from "./events.ts";
import type { RunState } from "./state.ts";

export type Additions = Pick<Extract<OwnerEvent, { type: "model.requested" }>, "take" | "notes" | "previews">;

// Stored runs are replayed through this file, and providers sign and cache what it produces.
// It must give the same text for the same events in every version, so all wording lives in the events.

export function outcomeText(outcome: Outcome): string {
  if (outcome.status !== "ok") return outcome.message;
  return outcome.text ?? (typeof outcome.output === "string" ? outcome.output : JSON.stringify(outcome.output));
}

/** What a request adds to the history: the last turn's results, the runtime's notes, the inbox, and a change of tools. */
export function nextMessages(run: RunState, { take = 0, notes = [], previews = {} }: Additions): Message[] {
  const messages: Message[] = [];
  if (run.reply && run.turn.length > 0) {
    const results = run.turn.map(({ id, outcome }) => {
      if (!outcome) throw new Error(`A request was made before \`${id}\` had a result.`);
      const images = outcome.status === "ok" && outcome.images;
      return {
        text: previews[id] ?? outcomeText(outcome),
        isError: outcome.status !== "ok",
        ...(images && { images }),
      };
    });
    messages.push({ role: "results", to: run.reply.message, results });
  }
  for (const text of [...notes, ...run.inbox.slice(0, take).map((entry) => entry.text)]) {
    messages.push({ role: "user", text });
  }
  if (run.sent && run.sent.tools !== run.tools) {
    messages.push({ role: "tools", before: run.sent.tools, after: run.tools });
  }
  return messages;
}
