import type { Run } from "../../core/journal/view.ts";
import type { Role } from "../../core/records.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { hasRole, type Identity } from "../identity.ts";
import { Refusal } from "../refusal.ts";

export const ANY_ROLE: readonly Role[] = ["run", "approve"];

export function requireRole(identity: Identity, roles: readonly Role[]): void {
  if (!roles.some((role) => hasRole(identity, role))) throw new Refusal("forbidden", lacking(roles));
}

function lacking(roles: readonly Role[]): string {
  return `This needs the role ${roles.map((role) => `\`${role}\``).join(" or ")}, which these credentials do not have.`;
}

function isOwn({ principal }: Identity, run: Pick<Run, "principal">): boolean {
  return run.principal?.id === principal.id;
}

export function missing(kind: string): Refusal {
  return new Refusal("not_found", `There is no such ${kind}.`);
}

/** The root run that a whole id belongs to. One that the caller may not see is refused just as one that is not there. */
export async function visibleRun(
  runtime: Runtime,
  identity: Identity,
  kind: "run" | "wait" | "call",
  id: string,
): Promise<Run> {
  const matches = id.startsWith(`${kind}_`) ? await runtime.internals.host.store.find(id) : [];
  const found = matches.find((each) => each.id === id);
  const run = found && (await runtime.get(found.tree));
  if (run && (isOwn(identity, run) || hasRole(identity, "approve"))) return run;
  throw missing(kind);
}

/** The principal whose runs a list is narrowed to, if any. */
export function listedPrincipal(identity: Identity, wanted: string | undefined): string | undefined {
  if (hasRole(identity, "approve")) return wanted;
  if (wanted !== undefined && wanted !== identity.principal.id) requireRole(identity, ["approve"]);
  return identity.principal.id;
}

export function requireOwner(identity: Identity, run: Run, verb: string): void {
  if (isOwn(identity, run) || hasRole(identity, "admin")) return;
  throw new Refusal("forbidden", `Only the run's own principal, or an admin, may ${verb} it.`);
}

/** What lets a write happen, or happen again, takes a second principal. */
export function obstacleTo(
  identity: Identity,
  run: Pick<Run, "principal">,
  verb: string,
  approvers?: readonly string[],
): string | undefined {
  const { id } = identity.principal;
  if (!hasRole(identity, "approve")) return lacking(["approve"]);
  if (isOwn(identity, run) && !hasRole(identity, "admin"))
    return `A principal cannot ${verb} its own calls. Ask another with the role \`approve\`.`;
  return approvers && !approvers.includes(id) ? `\`${id}\` is not among the \`approvers\` of this call.` : undefined;
}

export function requireOther(...decision: Parameters<typeof obstacleTo>): void {
  const obstacle = obstacleTo(...decision);
  if (obstacle) throw new Refusal("forbidden", obstacle);
}
