import type { Handler } from "hono";
import { FairleadError } from "../core/errors.ts";
import { factReader, type TreeState } from "../core/journal/state.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { callOfToken, PUSH_PATH, signalOf } from "../tools/a2a/push.ts";
import { readBytes } from "./body.ts";
import type { ServerEnv } from "./identity.ts";
import { Refusal } from "./refusal.ts";

export const PUSH_ROUTE = `${PUSH_PATH}/:run`;

const RUN_ID = /^run_[\w.-]{1,200}$/;

/**
 * Takes a remote agent's push notification. Its token is the only credential, and its body is never looked at: all that
 * it can do is wake the call, which then asks the agent.
 */
export function pushReceiver(runtime: Runtime, maxBytes: number): Handler<ServerEnv> {
  const { internals } = runtime;
  return async (c) => {
    const run = c.req.param("run") ?? "";
    const token = c.req.header("x-a2a-notification-token") ?? c.req.header("authorization")?.replace(/^bearer +/i, "");
    const found = token && RUN_ID.test(run) ? await internals.host.store.find(run) : [];
    const tree = found.find(({ id }) => id === run)?.tree;
    const wake = tree && token ? await internals.read(tree, (state) => wakeFor(state, token)) : undefined;
    // The same for a run that does not exist, so that nobody learns which do.
    if (!wake) throw new Refusal("unauthenticated", "This is not a token that was given out for this address.");
    if (wake.isWanted) {
      await runtime.signal(run, wake.name, null, { key: wake.key, waitMs: 0 }).catch((error: unknown) => {
        // The run has just ended.
        if (!(error instanceof FairleadError && error.code === "conflict")) throw error;
      });
    }
    // Only now, so that a notification which carries a large result has still woken the run.
    await readBytes(c.req.raw, maxBytes).catch((error: unknown) => {
      if (error instanceof Refusal) throw error;
    });
    return c.body(null, 204);
  };
}

/** The key changes only when a signal is taken, so any number of pushes between two fetches is one event. */
function wakeFor(state: TreeState, token: string): { name: string; key: string; isWanted: boolean } | undefined {
  const call = state.calls.get(callOfToken(factReader(state), token) ?? "");
  if (!call) return undefined;
  const name = signalOf(call.id);
  const taken = state.signals.filter((signal) => signal.name === name && signal.isTaken);
  return { name, key: String(taken.length), isWanted: !call.outcome };
}
