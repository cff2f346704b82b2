import { type AgentRef, nameOf } from "../core/child.ts";
import { FairleadError } from "../core/errors.ts";

export function checkAgentRef(where: string, agent: AgentRef | undefined): void {
  const name: unknown = agent && nameOf(agent);
  if (typeof name !== "string" || name.trim() === "")
    throw new FairleadError("usage", `${where} must be an agent, or the name of one.`);
}

export function checkLists(where: string, lists: Record<string, unknown>): void {
  for (const [key, list = []] of Object.entries(lists)) {
    if (!Array.isArray(list)) throw new FairleadError("usage", `\`${key}\` in ${where} must be an array.`);
  }
}

export function checkCounts(where: string, counts: Record<string, number | undefined>, least: number): void {
  for (const [key, count = least] of Object.entries(counts)) {
    if (!Number.isSafeInteger(count) || count < least)
      throw new FairleadError("usage", `\`${key}\` in ${where} must be a whole number, ${least} or more.`);
  }
}
