import { offer } from "../gate/offer.ts";
import { outcomeText } from "../journal/history.ts";
import type { RunState } from "../journal/state.ts";
import { isJsonObject } from "../json.ts";
import { shorten } from "../text.ts";
import type { Scope } from "./scope.ts";

const MAX_EXCHANGES = 10;
const MAX_LENGTH = 4000;

/** Gives what the user has said to the agent's one tool as its `task`, in place of a step of a model. */
export async function handOver(scope: Scope, tool: string): Promise<void> {
  const { run } = scope;
  const { properties } = (await offer(scope)).catalog.entries.get(tool)?.summary.inputSchema ?? {};
  const said = run.unread.flatMap(({ message, isNote }) => (isNote ? [] : message));
  if (said.some(({ images, files }) => images ?? files)) scope.warn(`Attachments are not handed over to \`${tool}\`.`);
  const earlier = isJsonObject(properties) && "earlier" in properties ? exchangesOf(run) : "";
  const input = { task: said.map(({ text }) => text).join("\n\n"), ...(earlier !== "" && { earlier }) };
  scope.record({ type: "call.proposed", call: scope.clock.id("call"), tool, input, take: run.unread.length });
}

function exchangesOf({ calls }: RunState): string {
  const exchanges = calls.flatMap(({ input, outcome, duty }) =>
    !duty && outcome && isJsonObject(input) && typeof input.task === "string"
      ? `User: ${shorten(input.task, MAX_LENGTH)}\nAnswer: ${shorten(outcomeText(outcome), MAX_LENGTH)}`
      : [],
  );
  return exchanges.slice(-MAX_EXCHANGES).join("\n\n");
}
