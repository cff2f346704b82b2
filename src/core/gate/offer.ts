import type { RunState } from "../journal/state.ts";
import type { Host, LoadedAgent, Scope } from "../run/scope.ts";
import type { Tool } from "../tool.ts";
import { buildCatalog, type Catalog, hasSameTools } from "./catalog.ts";
import { readResultTool } from "./results.ts";

export interface Offer {
  catalog: Catalog;
  /** Why some tools are missing for now. */
  outages: string[];
  warnings: string[];
}

const catalogs = new WeakMap<LoadedAgent | Scope, Catalog>();
const resultReaders = new WeakMap<Scope, Tool>();

/** The tools that an agent has now. `extra` adds a run's own, and is what the catalog is then cached by. */
export async function listTools(
  host: Host,
  agent: LoadedAgent,
  { context, principal }: Pick<RunState, "context" | "principal">,
  extra?: { scope: Scope; tools: Record<string, Tool> },
): Promise<Offer> {
  const outages: string[] = [];
  const warnings: string[] = [];
  const listed = await agent.toolset.list({
    context,
    principal,
    storePath: host.store.path,
    warn: (message) => warnings.push(message),
    unavailable: (message) => outages.push(message),
  });
  const tools = extra ? { ...extra.tools, ...listed } : listed;
  const key = extra?.scope ?? agent;
  let catalog = catalogs.get(key);
  if (!catalog || !hasSameTools(catalog, tools)) {
    catalog = await buildCatalog(tools, agent.model, host.secrets);
    catalogs.set(key, catalog);
  }
  const redact = (message: string) => host.secrets.redact(message);
  return {
    catalog,
    outages: outages.map(redact),
    warnings: [...outages, ...warnings, ...catalog.warnings].map(redact),
  };
}

/** The tools that a run has now. `read_result` joins them once a result has been too large to show. */
export async function offer(scope: Scope, hasPreviews = scope.run.hasPreviews): Promise<Offer> {
  const [runScope] = scope.lineage;
  if (hasPreviews && !resultReaders.has(runScope)) resultReaders.set(runScope, readResultTool(runScope));
  const reader = resultReaders.get(runScope);
  const extra = reader && { scope: runScope, tools: { read_result: reader } };
  const current = await scope.unlessHalted(listTools(scope.host, scope.agent, scope.run, extra));
  for (const warning of current.warnings) scope.warn(warning);
  return current;
}
