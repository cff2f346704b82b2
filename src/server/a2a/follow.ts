import type { Runtime } from "../../runtime/runtime.ts";
import { followRun } from "../api/follow.ts";
import { untilAppended } from "../appended.ts";
import type { Status } from "./conversation.ts";
import type { Found } from "./conversations.ts";

/** A new status, or a piece of what the model is writing. */
export type Change = { status: Status } | { text: string; isFirst: boolean };

/** A task's changes after the first `seen` of its statuses, across rests and processes, until `signal` aborts. */
export async function* followTask(
  runtime: Runtime,
  { conversation, task }: Found,
  seen: number,
  signal: AbortSignal,
): AsyncGenerator<Change> {
  const { tree } = conversation;
  let [told, isFirst] = [seen, true];
  function* untold(): Generator<Change> {
    for (let status; (status = task.statuses[told]); told++) yield { status };
  }
  while (!signal.aborted) {
    const after = conversation.cursor;
    yield* untold();
    for await (const batch of followRun(runtime, tree, after, signal)) {
      for (const event of batch) {
        if ("at" in event) conversation.apply(event);
        yield* untold();
        if (event.run !== tree) continue;
        if (event.type === "model.requested") isFirst = true;
        if (event.type !== "text.delta") continue;
        yield { text: event.text, isFirst };
        isFirst = false;
      }
    }
    await untilAppended(runtime, tree, conversation.cursor, signal);
    yield* untold();
  }
}
