import { z } from "zod";
import type { Json } from "../../core/json.ts";
import type { CallContext } from "../../core/tool-context.ts";
import { type Reconciliation, type Tool, tool } from "../../core/tool.ts";
import { declaredIn } from "../provenance/declared.ts";
import { execute, mayBeSent } from "./call.ts";
import { describeCard } from "./card.ts";
import { STRETCH_MS } from "./exchange.ts";
import type { Settings } from "./options.ts";
import { Peer } from "./peer.ts";
import { type RemoteResult, toResult } from "./result.ts";
import { readState } from "./state.ts";

/** The most that one execution makes, beside listening to a stream. */
const REQUESTS_PER_STEP = 4;

const inputSchema = z.strictObject({
  message: z
    .string()
    .min(1)
    .describe("The task, with all that the agent needs to know. It cannot see this conversation."),
  data: z.record(z.string(), z.json()).optional().describe("Structured input, if the agent takes any."),
  contextId: z.string().min(1).max(500).optional().describe("From an earlier result, to continue that conversation."),
});

/** Reads the card, and makes the tool. */
export async function loadTool(name: string, settings: Settings): Promise<Tool> {
  const peer = await Peer.connect(settings);
  const remote = { name, settings, peer };
  const { description = describeCard(peer.card), effect, exposure } = settings;
  return tool({
    description,
    inputSchema,
    effect,
    exposure,
    ...declaredIn(settings),
    destination: () => peer.endpoint.host,
    timeoutMs: STRETCH_MS + REQUESTS_PER_STEP * settings.timeoutMs,
    execute: (input, context) => execute(remote, input, context),
    async abandon(state, context) {
      const id = await taskOf(peer, state, context);
      if (id !== undefined) await peer.cancel(id, context.signal);
    },
    // Only a result settles it. A task that failed may have done part of its work, and one that is not found may exist.
    async reconcile(_, context): Promise<Reconciliation<RemoteResult>> {
      try {
        const id = context.resumed && (await taskOf(peer, context.resumed.state, context));
        const task = id === undefined ? undefined : await peer.get(id, context.signal);
        if (task?.state === "completed") return { status: "happened", output: (await toResult(task, settings)).output };
      } catch {
        // The call's own error has said what is wrong.
      }
      return { status: "unknown" };
    },
  });
}

async function taskOf(
  peer: Peer,
  paused: Json,
  context: CallContext & { signal: AbortSignal },
): Promise<string | undefined> {
  const state = readState(paused);
  if (state.at === "task") return state.id;
  return mayBeSent(context)
    ? peer.find({ messageId: context.callId, contextId: state.contextId }, context.signal)
    : undefined;
}
