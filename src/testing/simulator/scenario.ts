import type { AgentLimits } from "../../core/limits.ts";
import type { Random } from "./random.ts";
import { PARTS } from "./teams.ts";

/** Each item stands for one intent, so two effects for one item are a repeat. `ship` alone is wanted twice. */
export interface Wish {
  tool: string;
  item: string;
}

export interface Scenario {
  /** The model's turns, by the message that started the run. */
  tasks: Map<string, Wish[][]>;
  roots: string[];
  limits: AgentLimits;
}
/** Writes that a second request would repeat. */
export const UNSAFE_TOOLS = ["charge", "ship", "book", "book undo", "order", "tip", "press"];
/** Only the results of the private tool hold this, and whatever is made of them. */
export const PRIVATE = "vault";

const LEAVES = ["look", "search", "charge", "charge", "ship", "ship", "keyed", "book", "book", "wipe"] as const;
const POLICED = ["order", "order", "tip", "tip", PRIVATE, PRIVATE, "mail", "mail", "press", "press"] as const;
const NESTING = ["routine", "race", "delegate", "forward", "flow", "plan"] as const;

export function makeScenario(random: Random): Scenario {
  const tasks = new Map<string, Wish[][]>();
  let items = 0;
  function makeTask(name: string, isRoot: boolean): string {
    const wish = (): Wish => {
      const item = `item${++items}`;
      // Scripts are rare because each start of one costs as much as a third of a seed.
      if (isRoot && random.chance(0.04)) return { tool: random.pick(["script all", "script race"]), item };
      const chosen =
        isRoot && random.chance(0.3) ? random.pick(NESTING) : random.pick(random.chance(0.35) ? POLICED : LEAVES);
      if (chosen === "delegate" || chosen === "plan") for (const part of PARTS) makeTask(`${item}${part}`, false);
      return { tool: chosen, item: chosen === "ship" && random.chance(0.5) ? "crate" : item };
    };
    const turn = () => Array.from({ length: random.between(1, isRoot ? 3 : 2) }, wish);
    tasks.set(name, Array.from({ length: random.between(1, isRoot ? 3 : 2) }, turn));
    return name;
  }
  const usd = random.between(2, 40) / 1000;
  const limits = random.pick<AgentLimits>([
    {},
    {},
    {},
    { usd },
    { tokens: random.between(4000, 12_000) },
    { steps: random.between(1, 6), calls: random.between(1, 8) },
    { perDay: { usd } },
  ]);
  return {
    tasks,
    limits,
    roots: (limits.perDay ? ["first", "second"] : ["first"]).map((name) => makeTask(name, true)),
  };
}
