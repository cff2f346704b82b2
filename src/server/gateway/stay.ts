import type { ServerContext } from "@modelcontextprotocol/server";
import type { RunEvent } from "../../core/journal/events.ts";
import type { Relayed } from "../../runtime/relay/relay.ts";
import type { Stay } from "../../runtime/relay/stay.ts";
import { readProgress } from "../../tools/mcp/relayed.ts";
import type { Session } from "./session.ts";

/** How the client of this request stays with a call. It is sent the call's progress if it asked for that. */
export function stayOf({ holdMs }: Session, { mcpReq }: ServerContext): Stay {
  const { signal, _meta: { progressToken } = {} } = mcpReq;
  if (progressToken === undefined) return { holdMs, signal };
  let last = -1;
  const report = ({ progress = -1, total, message }: { progress?: number; total?: number; message?: string }) => {
    // The protocol wants it to rise, and the calls of a script, or two attempts, each count for themselves.
    const isRising = progress > last;
    last = isRising ? progress : last + 1;
    const params = { progressToken, progress: last, total: isRising ? total : undefined, message };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const onEvent = (event: RunEvent) => {
    if (event.type === "progress.delta") report(readProgress(event.text) ?? { message: event.text });
    else if (event.type === "wait.opened" && event.request.kind === "approval")
      report({ message: `Waiting for approval: ${event.wait}` });
  };
  return { holdMs, signal, onEvent };
}

/** Call it as the outcome goes out. One that the client may not get is kept for its repeat. */
export function handOver(session: Session, { mcpReq }: ServerContext, relayed: Relayed): void {
  if (relayed.outcome && !mcpReq.signal.aborted && !session.mayHaveLeft?.()) relayed.delivered();
}
