import { FairleadError } from "../core/errors.ts";
import type { Reference, Store, TreeSummary } from "../core/store.ts";
import { shorten } from "../core/text.ts";

const WHERE_TO_LOOK = {
  run: "`fairlead runs` lists them.",
  wait: "`fairlead waits` lists those that are open.",
  call: "`fairlead waits` lists the calls that are unsettled.",
  delivery: "`fairlead triggers deliveries` lists them.",
  approval: "`fairlead approvals` lists them.",
  proposal: "`fairlead approvals` lists them.",
};

type Kind = keyof typeof WHERE_TO_LOOK;

const ANY_KIND = new RegExp(`^(${Object.keys(WHERE_TO_LOOK).join("|")})_`);

/** An id may be shortened, and may leave out its kind: `run_k3x9m2p7q4wz8c1d`, `run_k3x9` and `k3x9` are the same. */
export function withKind(kind: Kind, given: string): string {
  const id = typeof given === "string" ? given.trim() : "";
  if (id.replace(ANY_KIND, "") === "")
    throw new FairleadError("usage", `The id of ${kind === "approval" ? "an" : "a"} ${kind} is needed.`);
  return id.startsWith(`${kind}_`) ? id : `${kind}_${id}`;
}

/** The one id that `given` is, or is the start of. */
export function pick<T extends { id: string }>(kind: Kind, given: string, candidates: readonly T[]): T {
  const prefix = withKind(kind, given);
  const matches = candidates.filter(({ id }) => id.startsWith(prefix));
  const [first] = matches;
  if (!first)
    throw new FairleadError("not_found", `No ${kind} has the id \`${shorten(given, 80)}\`. ${WHERE_TO_LOOK[kind]}`);
  const exact = matches.find(({ id }) => id === prefix);
  if (exact || matches.length === 1) return exact ?? first;
  throw new FairleadError(
    "usage",
    `\`${given}\` could be ${matches.map(({ id }) => id).join(" or ")}. Give more of the id.`,
  );
}

/** `last` names the newest run that is not a trigger's poll of its resource. */
export async function findRun(store: Store, given: string): Promise<Reference> {
  if (given !== "last") return pick("run", given, await store.find(withKind("run", given)));
  for (let limit = 1; ; limit *= 16) {
    const newest = await store.list({ limit });
    for (const tree of newest) if (!(await isPoll(store, tree))) return { id: tree.id, tree: tree.id };
    if (newest.length < limit) throw new FairleadError("not_found", "There are no runs yet.");
  }
}

/** The tree of one run, or with no id every tree, oldest first. */
export async function treesOf(store: Store, runId: string | undefined): Promise<string[]> {
  if (runId !== undefined) return [(await findRun(store, runId)).tree];
  return (await store.list()).map(({ id }) => id).toReversed();
}

/** A poll that waits for a person does not count as one. A run that has just been removed does, so that it is passed over. */
async function isPoll(store: Store, { id, status }: TreeSummary): Promise<boolean> {
  if (status === "waiting") return false;
  // Whoever opens a damaged run is told what is wrong with it.
  const events = await store.read(id, 0, 1).catch(() => undefined);
  return events?.every((event) => event.type === "run.started" && event.relay?.caller?.trigger !== undefined) ?? false;
}

/** Finds a wait or a call. A run's id, or `last`, stands for the only one that the run has; `id` is then absent. */
export async function findInRun(
  store: Store,
  kind: "wait" | "call",
  given: string,
): Promise<{ id?: string; tree: string }> {
  const matches = await store.find(withKind(kind, given));
  const namesRun = given === "last" || (matches.length === 0 && (await store.find(withKind("run", given))).length > 0);
  return namesRun ? { tree: (await findRun(store, given)).tree } : pick(kind, given, matches);
}

export function onlyOne<T extends { id: string }>(tree: string, what: string, candidates: readonly T[]): T {
  const [first] = candidates;
  if (!first) throw new FairleadError("conflict", `The run ${tree} has no ${what}.`);
  if (candidates.length === 1) return first;
  throw new FairleadError(
    "usage",
    `The run ${tree} has more than one ${what}. Name one: ${candidates.map(({ id }) => id).join(", ")}.`,
  );
}
