import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import type { Mandate } from "../../core/host.ts";
import type { Principal } from "../../core/journal/events.ts";
import { type Budget, BUDGET_UNITS, checkLimits } from "../../core/limits.ts";
import type { Policy } from "../../core/policy.ts";
import { glob } from "../../core/text.ts";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { type Rules, rulesPolicy } from "../../policies/rules.ts";
import { selectTools } from "../../tools/select.ts";
import { hideOutages } from "./outages.ts";

/** What holds for everything that is done on a principal's behalf, beside what holds for the agent. */
export interface PrincipalOptions {
  /** The only tools that it sees, by name or pattern. */
  tools?: readonly string[];
  /** The stricter of its answer and the agent's wins. */
  policy?: Pick<Rules, "ask" | "deny" | "approvers" | "expiresInMs">;
  perDay?: Budget;
  /** The most requests that it may make of a server in any window. */
  rateLimit?: { calls: number; perMs: number };
}

interface Entry extends Mandate, Pick<PrincipalOptions, "tools" | "rateLimit"> {
  matches(id: string): boolean;
}

/** Settings by principal. An entry under the very id comes first, and then the patterns that match, from the last. */
export class Principals {
  readonly #exact = new Map<string, Entry[]>();
  readonly #patterns: Entry[] = [];

  /** Of two entries under one id, the later comes first. */
  constructor(options: Iterable<readonly [key: string, PrincipalOptions]>) {
    for (const [key, settings] of options) {
      const entry = toEntry(key, settings);
      if (key.includes("*")) this.#patterns.unshift(entry);
      else this.#exact.set(key, [entry, ...(this.#exact.get(key) ?? [])]);
    }
  }

  /** Each field comes from the first entry that has it, but the rules of all hold. */
  of({ id }: Principal): Omit<Entry, "matches"> {
    const entries = [this.#exact.get(id) ?? [], this.#patterns.filter((entry) => entry.matches(id))].flat();
    const first = <Key extends keyof Entry>(key: Key) => entries.find((entry) => entry[key])?.[key];
    return {
      tools: first("tools"),
      narrow: first("narrow"),
      perDay: first("perDay"),
      rateLimit: first("rateLimit"),
      policies: entries.flatMap(({ policies }) => policies),
    };
  }
}

function toEntry(key: string, settings: PrincipalOptions): Entry {
  const where = (field: string) => `\`principals.${key}${field}\``;
  rejectUnknownOptions(where(""), settings, ["tools", "policy", "perDay", "rateLimit"]);
  const { tools, policy, perDay, rateLimit } = settings;
  checkLimits(where(".perDay"), perDay ?? {}, BUDGET_UNITS);
  rejectUnknownOptions(where(".policy"), policy ?? {}, ["ask", "deny", "approvers", "expiresInMs"]);
  if (tools !== undefined && !(Array.isArray(tools) && tools.every((each) => typeof each === "string")))
    throw new FairleadError("usage", `${where(".tools")} must be a list of names, as in ["github__get_*"].`);
  if (rateLimit && !(rateLimit.calls >= 1 && rateLimit.perMs >= 1))
    throw new FairleadError("usage", `${where(".rateLimit")} needs \`calls\` and \`perMs\`, each 1 or more.`);
  const policies: Policy[] = policy ? [rulesPolicy(policy)] : [];
  return { matches: glob(key), tools, narrow: tools && narrowing(key, tools), policies, perDay, rateLimit };
}

function narrowing(key: string, only: readonly string[]): Mandate["narrow"] {
  const narrowed = new WeakMap<Toolset<Tool>, Toolset<Tool>>();
  return (toolset) => {
    const found =
      narrowed.get(toolset) ??
      hideOutages(selectTools(toolset, `the principal \`${key}\``, { only, isQuiet: true }), only);
    narrowed.set(toolset, found);
    return found;
  };
}
