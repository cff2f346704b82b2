import type { Run } from "../../core/journal/view.ts";
import type { Identity } from "../identity.ts";
import { listedPrincipal, missing } from "./access.ts";
import type { Service } from "./service.ts";
import type { Page, RunQuery } from "./types.ts";

const PAGE = 50;

/** The query as this caller may make it. */
export async function pageQuery(service: Service, identity: Identity, query: RunQuery) {
  const { limit = PAGE, before } = query;
  const principal = listedPrincipal(identity, query.principal);
  if (before !== undefined && (await service.find(identity, "run", before)).id !== before) throw missing("run");
  return { ...query, principal, limit };
}

export async function pageOfRuns(service: Service, identity: Identity, query: RunQuery): Promise<Page<Run>> {
  const { limit, ...filters } = await pageQuery(service, identity, query);
  const runs = await service.runtime.list({ ...filters, limit: limit + 1 });
  const items = runs.slice(0, limit).map((run) => service.show(identity, run));
  return { items, next: runs.length > limit ? items.at(-1)?.id : undefined };
}
