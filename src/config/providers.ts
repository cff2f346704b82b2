import { messageOf } from "../core/errors.ts";
import { builtInProvider } from "../models/built-in.ts";
import { checkProviders, type Providers } from "../models/providers.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { isPinned } from "../runtime/cluster/placement.ts";
import type { Settings } from "./schema.ts";
import type { Path, Source } from "./source.ts";
import type { Gap } from "./variables.ts";

/** The providers that can be used. One with an unset variable is left out, unless an agent may need it here. */
export function readProviders(
  settings: Settings,
  agents: Agent[],
  { gaps, source, warnings }: { gaps: Gap[]; source: Source; warnings: string[] },
): Providers {
  const usable = Object.entries(settings.providers ?? {}).filter(([name]) => {
    const gap = gaps.find(({ path }) => path[0] === "providers" && path[1] === name);
    const users = agents.filter(({ model }) => typeof model === "string" && model.startsWith(`${name}/`));
    if (!gap || users.length === 0) return !gap;
    // A built-in provider would stand in for one of its name that was left out, and may be at another address.
    if (builtInProvider(name) || !users.every((agent) => isPinned(agent, settings.store ?? "")))
      throw source.mistake(gap.path, gap.problem);
    warnings.push(source.describe(gap.path, `${gap.problem} Only the workers of its agents' pools need it.`));
    return false;
  });
  const providers: unknown = Object.fromEntries(usable);
  try {
    checkProviders(providers);
    return providers;
  } catch (error) {
    // The message starts with the key that it is about.
    const message = messageOf(error);
    const path = pathsIn(providers, ["providers"]).find((each) => message.startsWith(`\`${each.join(".")}\` `));
    throw source.mistake(path ?? ["providers"], path ? `It ${message.slice(path.join(".").length + 3)}` : message);
  }
}

function pathsIn(value: unknown, path: Path): Path[] {
  // An SDK client refers to itself.
  const isOpen = typeof value === "object" && value !== null && !(path.length === 3 && path[2] === "client");
  const members = isOpen ? Object.entries(value) : [];
  return [path, ...members.flatMap(([key, member]) => pathsIn(member, [...path, key]))];
}
