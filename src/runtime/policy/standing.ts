import { FairleadError } from "../../core/errors.ts";
import type { ApprovalRequest } from "../../core/gate/approval.ts";
import type { Host } from "../../core/host.ts";
import { rootOf, type TreeState, type WaitState } from "../../core/journal/state.ts";
import { isJson, isRecord, type Json, type JsonObject } from "../../core/json.ts";
import type { StandingApproval } from "../../core/records.ts";
import { placeOf } from "../../core/sighting.ts";
import { plural, shorten } from "../../core/text.ts";
import type { Conditions } from "../../policies/conditions.ts";
import { PLAN_GUARD } from "../../policies/modes.ts";
import { narrowCommands } from "../../policies/standing-commands.ts";
import { describeReach, type Reach, reaches } from "../../policies/standing.ts";
import { subjectOf } from "../trees/marks.ts";

/** How far an approval goes beyond its own call. */
export interface StandingOptions {
  /** `once` by default. `run` covers the root run and its descendants. */
  for?: "once" | "run" | "always";
  /** As in a rule: `shell(git commit *)`, or the tool's name alone for any command. By default, like commands. */
  pattern?: string | readonly string[];
  /** Conditions on the arguments, as in a rule, in plain JSON. */
  when?: Conditions;
  expiresInMs?: number;
}

const SCOPES: readonly unknown[] = ["once", "run", "always"];
const MAX_REACH_LENGTH = 20_000;
/** A hundred years. */
const MAX_EXPIRY_MS = 36_500 * 86_400_000;

const usage = (message: string) => new FairleadError("usage", message);

/** The standing approval that an answer asks for, if any. Throws unless it covers `input`, the arguments that will run. */
export async function standingFor(
  { clock, secrets }: Host,
  { state, wait, request, input }: { state: TreeState; wait: WaitState; request: ApprovalRequest; input: Json },
  options: StandingOptions & { by?: string },
): Promise<StandingApproval | undefined> {
  const { for: scope = "once", pattern, when, expiresInMs, by } = options;
  if (!SCOPES.includes(scope)) throw usage('`for` must be "once", "run" or "always".');
  if (scope === "once") {
    if ([pattern, when, expiresInMs].every((option) => option === undefined)) return undefined;
    throw usage(
      "A pattern, conditions and an expiry belong to a standing approval. Say what it is for: run or always.",
    );
  }

  if (request.guards?.includes(PLAN_GUARD.id)) throw usage("Each plan needs an approval of its own. Approve it once.");

  const { tool } = request;
  const reach: Reach = { tool, commands: await commandsOf(tool, pattern, input), when: conditionsOf(when) };
  const sighting = wait.call?.sighting;
  if (sighting?.place) reach.when = { ...placeOf(sighting), ...reach.when };
  const text = JSON.stringify(reach);
  if (text.length > MAX_REACH_LENGTH)
    throw usage(`The patterns and conditions are over the limit of ${plural(MAX_REACH_LENGTH, "character")}.`);
  if (secrets.foundIn(JSON.parse(text)))
    throw usage("The pattern or a condition holds a secret, which cannot be stored.");
  if (!(await reaches(reach, sighting && isRecord(input) ? { ...input, on: sighting.on } : input)))
    throw usage(`\`${shorten(describeReach(reach), 300)}\` does not cover the call that is being approved.`);
  return {
    id: clock.id("approval"),
    ...subjectOf(wait.run, request),
    ...reach,
    run: scope === "run" ? rootOf(state).id : undefined,
    by,
    ...lifetime(clock.now(), expiresInMs),
  };
}

export function lifetime(
  now: number,
  expiresInMs: number | undefined,
): Pick<StandingApproval, "createdAt" | "expiresAt"> {
  if (expiresInMs === undefined) return { createdAt: now };
  if (typeof expiresInMs === "number" && expiresInMs > 0 && expiresInMs <= MAX_EXPIRY_MS)
    return { createdAt: now, expiresAt: now + expiresInMs };
  throw usage("The time until it expires must be above 0, and at most a hundred years.");
}

async function commandsOf(
  tool: string,
  pattern: StandingOptions["pattern"],
  input: Json,
): Promise<string[] | undefined> {
  if (pattern === undefined) {
    const commands = await narrowCommands(input);
    if (commands) return commands;
    throw usage(`No narrow pattern fits this command. Give one, as in \`${tool}(git commit *)\`, or approve it once.`);
  }
  const patterns = [pattern].flat();
  if (patterns.length === 0 || patterns.some((each) => typeof each !== "string"))
    throw usage("`pattern` must be text, or a list of it.");
  const commands = patterns.map((written) => {
    const each = written.trim();
    if (each === tool) return undefined;
    if (each.startsWith(`${tool}(`) && each.endsWith(")")) return each.slice(tool.length + 1, -1).trim();
    throw usage(
      `The pattern \`${shorten(each, 200)}\` must be \`${tool}\`, or \`${tool}(COMMAND)\`: it is for that one tool.`,
    );
  });
  return commands.every((command) => command !== undefined) ? commands : undefined;
}

function conditionsOf(when: unknown): JsonObject | undefined {
  if (when === undefined) return undefined;
  if (isJson(when) && isRecord(when) && Object.keys(when).length > 0) return JSON.parse(JSON.stringify(when));
  throw usage(
    '`when` must be conditions in plain JSON, so that they can be stored, as in { "amount": { "lte": 50 } }.',
  );
}
