import type { Success } from "../../core/gate/results.ts";
import { outcomeText } from "../../core/journal/history.ts";
import { digest, isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import type { Labels } from "../../core/labels.ts";
import { suggest } from "../../core/text.ts";
import { isOwed } from "../../runtime/notifications/debts.ts";
import { callOf } from "../../runtime/relay/repeats.ts";
import type { ResourceOptions } from "../../runtime/triggers/sources.ts";
import { readNative } from "../../tools/mcp/native.ts";
import { type StandIn, standInOf } from "../../tools/mcp/relayed.ts";
import type { Station } from "./listener.ts";
import { readPayload } from "./payload.ts";

/** One read of a resource, which was a run of its own. */
export type Reading = {
  /** Removes that run, as pruning would, unless it asked a person, had an effect or is not over. Its spend and its tool's record stay. */
  forget(): Promise<void>;
} & ({ problem: string } | Sight);

export interface Sight extends Pick<StandIn, "watch"> {
  digest: string;
  content: Json;
  labels: Labels;
}

/** Reads through the gate, as the trigger's agent and principal. Throws if they have no way to. */
export async function readResource(
  { runtime: { internals }, trigger }: Station,
  { server, uri }: ResourceOptions,
  signal: AbortSignal,
): Promise<Reading> {
  const { agent, name } = trigger;
  const principal = { id: trigger.principal };
  const { catalog, servers } = await internals.catalog(agent, principal);
  const entry = [...catalog.entries.values()].find(({ tool }) => {
    const standIn = standInOf(tool);
    return standIn?.server === server && standIn.method === "resources/read";
  });
  if (!entry) throw new Error(servers.get(server) ?? whyUnreadable(server, [...servers.keys()]));

  const call = { agent, principal, tool: entry.name, input: { uri }, caller: { trigger: name }, isUnlabelled: true };
  const relayed = await internals.relay({ repeatWindowMs: 0, labelIdleMs: 0 }).call(call, { holdMs: 0, signal });
  const { run, outcome } = relayed;
  const { labels, isPlain } = await internals.read(run.id, (state) => ({
    labels: callOf(state).gathered,
    isPlain: state.effects.length === 0 && [...state.waits.values()].every(({ request }) => request.kind === "timer"),
  }));
  const { store } = internals.host;
  const forget = async () => {
    const isNeeded = !isPlain || run.status === "waiting" || (await store.subscriptions({ tree: run.id })).some(isOwed);
    if (!isNeeded) await store.remove(run.id, (await store.hashes(run.id)).length);
  };
  if (outcome?.status !== "ok")
    return { forget, problem: outcome?.message ?? run.reason ?? "The read waits. `fairlead waits` says for what." };
  const parts = partsOf(outcome);
  const [only, ...more] = parts.map(shown);
  const content = only && more.length === 0 ? only.content : parts.map(shown);
  return { forget, digest: digest(parts), content, labels, watch: standInOf(entry.tool)?.watch };
}

function whyUnreadable(server: string, known: readonly string[]): string {
  if (!known.includes(server)) return `The agent has no MCP server named \`${server}\`.${suggest(server, known)}`;
  return `The MCP server \`${server}\` has no resources, or \`tools\` leaves out its \`read_resource\`.`;
}

/** Without `_meta` and lifetimes, which may differ at every read. */
function partsOf(outcome: Success): JsonObject[] {
  const contents = readNative(outcome)?.contents;
  const data = [...(outcome.images ?? []), ...(outcome.files ?? [])].map((file) => ({ blob: file.data }));
  if (!Array.isArray(contents)) return [{ text: outcomeText(outcome) }, ...data];
  return contents.filter(isJsonObject).map(({ uri = null, text = null, blob = null }) => ({ uri, text, blob }));
}

/** JSON is parsed, so that a trigger's filters can see into it. Of binary data only the size is given. */
function shown({ uri = null, text, blob }: JsonObject): { uri: Json; content: Json } {
  if (typeof text !== "string")
    return { uri, content: { bytes: typeof blob === "string" ? Buffer.byteLength(blob, "base64") : 0 } };
  try {
    return { uri, content: readPayload(Buffer.from(text), null) };
  } catch {
    return { uri, content: text };
  }
}
