import { type InputRequiredResult, ProtocolError, type Server, type ServerContext } from "@modelcontextprotocol/server";
import type { Catalog } from "../../../core/gate/catalog.ts";
import type { Success } from "../../../core/gate/results.ts";
import type { Tool } from "../../../core/tool.ts";
import type { Relayed, RelayedCall } from "../../../runtime/relay/relay.ts";
import { type StandIn, standInOf } from "../../../tools/mcp/relayed.ts";
import { toolPrefix } from "../../../tools/names.ts";
import { protocolErrorOf, shortfallOf, shortfallOfError } from "../report.ts";
import type { Session } from "../session.ts";
import { handOver, stayOf } from "../stay.ts";
import { callerOf, relayAsking } from "./asking.ts";

/** One request of a client's. */
export interface Visit {
  server: Server;
  session: Session;
  context: ServerContext;
}

/** One method of one upstream server, and the tool that the gate knows it as. */
export interface Upstream extends StandIn {
  tool: string;
  /** What the server's names start with at this endpoint. */
  prefix: string;
}

const standIns = new WeakMap<Catalog, (StandIn & { tool: string })[]>();

/** Whether a tool stands for a server's resources, prompts or completions, which clients ask for in their own way. */
export function isPassedThrough(tool: Tool): boolean {
  return standInOf(tool) !== undefined;
}

/** The servers of this endpoint that have the method, as far as the principal may see. */
export async function upstreamsOf({ session }: Visit, method: string): Promise<Upstream[]> {
  const { runtime, agent, principal, server: only } = session;
  const { catalog } = await runtime.internals.catalog(agent, principal);
  let all = standIns.get(catalog);
  if (!all) {
    all = [...new Set(catalog.entries.values())].flatMap(({ name, tool }) => {
      const standIn = standInOf(tool);
      return standIn ? { ...standIn, tool: name } : [];
    });
    standIns.set(catalog, (all = all.toSorted((a, b) => (a.server < b.server ? -1 : 1))));
  }
  return all
    .filter((each) => each.method === method && (only === undefined || toolPrefix(each.server) === toolPrefix(only)))
    .map((each) => ({ ...each, prefix: only === undefined ? toolPrefix(each.server) : "" }));
}

/** Counts the request against the client's rate, and turns whatever is thrown into a JSON-RPC error of our kinds. */
export async function serving<Result>({ session }: Visit, work: () => Promise<Result>): Promise<Result> {
  try {
    session.admit?.();
    return await work();
  } catch (error) {
    throw error instanceof ProtocolError ? error : protocolErrorOf(shortfallOfError(session, error));
  }
}

/** Relays a request whose result is for the client's model. The server may ask the client first. */
export function ask(visit: Visit, upstream: Upstream, input: object): Promise<Relayed | InputRequiredResult> {
  const { server, session, context } = visit;
  const call = { ...callOf(session, upstream, input), caller: callerOf(server, context) };
  return relayAsking(session.runtime, session.relay, call, stayOf(session, context), context);
}

/** Relays a request whose result is for the client's program. Nobody is kept waiting for its approval. */
export function lookUp({ session, context }: Visit, upstream: Upstream, input: object): Promise<Relayed> {
  const call = { ...callOf(session, upstream, input), caller: {}, isUnlabelled: true };
  return session.relay.call(call, { holdMs: 0, signal: context.mcpReq.signal });
}

/** Hands over the outcome. These methods have no error results, so anything but a success is thrown. */
export function successOf({ session, context }: Visit, relayed: Relayed): Success {
  handOver(session, context, relayed);
  if (relayed.outcome?.status === "ok") return relayed.outcome;
  throw protocolErrorOf(shortfallOf(session, relayed));
}

function callOf({ agent, principal, workspace }: Session, { tool }: Upstream, input: object): RelayedCall {
  return { agent, principal, workspace, tool, input };
}
