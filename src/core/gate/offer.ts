import type { Host, LoadedAgent } from "../host.ts";
import type { RunState } from "../journal/state.ts";
import type { Scope } from "../run/scope.ts";
import type { Listing } from "../toolset.ts";
import { buildCatalog, type Catalog, withTool } from "./catalog.ts";
import { readResultTool } from "./large-results.ts";

export interface Outage {
  message: string;
  /** The MCP server or API, if it is one's. */
  server?: string;
}

export interface Offer {
  catalog: Catalog;
  /** What the toolsets add to the agent's instructions. */
  instructions: string[];
  /** Why some tools are missing for now. */
  outages: Outage[];
  /** The MCP servers, each with its problem if it has one. */
  servers: Map<string, string | undefined>;
  warnings: string[];
}

/** A loaded agent's toolset gives records of its own, and the same one while its tools are the same. */
const catalogs = new WeakMap<Catalog["source"], Promise<Catalog>>();
const withReaders = new WeakMap<Scope, { base: Catalog; catalog: Promise<Catalog> }>();

/** The tools that an agent has now. */
export async function listTools(
  host: Host,
  agent: LoadedAgent,
  { id, context, principal, workspace }: Partial<Pick<RunState, "id" | "context" | "principal" | "workspace">>,
  { isProbe }: Pick<Listing, "isProbe"> = {},
): Promise<Offer> {
  const { store, secrets } = host;
  const toolset = (principal && host.mandateOf(principal).narrow?.(agent.toolset)) ?? agent.toolset;
  const redact = (message: string) => secrets.redact(message);
  const outages: Outage[] = [];
  const servers: Offer["servers"] = new Map();
  const warnings: string[] = [];
  const instructions: { text: string; tool?: string }[] = [];
  const withheld: (readonly string[])[] = [];
  const source = await toolset.list({
    agent: agent.name,
    runId: id,
    context,
    principal,
    workspace,
    storePath: store.path,
    shared: store.cluster?.shared,
    isProbe,
    warn: (message) => warnings.push(message),
    unavailable: (message, server) => outages.push({ message, server }),
    reportServer: (server, problem) => servers.set(server, problem && redact(problem)),
    instruct: (text, tool) => instructions.push({ text, tool }),
    withhold: (names) => withheld.push(names),
    keepSecret: secrets.keep,
  });
  let built = catalogs.get(source);
  if (!built) catalogs.set(source, (built = buildCatalog(source, agent, secrets, withheld.flat())));
  const catalog = await built;
  return {
    catalog,
    // Toolsets list at the same time, and the order in which they finish must change no request.
    instructions: instructions.flatMap(({ text, tool }) => (!tool || catalog.entries.has(tool) ? text : [])).toSorted(),
    outages: outages.map((outage) => ({ ...outage, message: redact(outage.message) })),
    servers,
    warnings: [
      ...outages.map(({ message }) => message),
      ...warnings,
      ...catalog.warnings,
      ...(outages.length > 0 ? [] : catalog.absences),
    ].map(redact),
  };
}

/** The tools that a run has now. `read_result` joins them once a result has been too large to show. */
export async function offer(scope: Scope, hasPreviews = scope.run.hasPreviews): Promise<Offer> {
  const current = await scope.unlessHalted(listTools(scope.host, scope.agent, scope.run));
  for (const warning of current.warnings) scope.warn(warning);
  if (!hasPreviews) return current;

  const [runScope] = scope.lineage;
  let extended = withReaders.get(runScope);
  if (extended?.base !== current.catalog) {
    const catalog = withTool(current.catalog, "read_result", readResultTool(runScope), scope.agent.model);
    withReaders.set(runScope, (extended = { base: current.catalog, catalog }));
  }
  return { ...current, catalog: await extended.catalog };
}
