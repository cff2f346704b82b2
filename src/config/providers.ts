import { messageOf } from "../core/errors.ts";
import { checkProviders, type Providers } from "../models/providers.ts";
import type { Agent } from "../runtime/agent.ts";
import type { Settings } from "./schema.ts";
import type { Path, Source } from "./source.ts";
import type { Gap } from "./variables.ts";

/** The providers that can be used. One with an unset variable is left out, unless an agent needs it. */
export function readProviders(settings: Settings, agents: Agent[], gaps: Gap[], source: Source): Providers {
  const usable = Object.entries(settings.providers ?? {}).filter(([name]) => {
    const gap = gaps.find(({ path }) => path[0] === "providers" && path[1] === name);
    const isUsed = agents.some(({ model }) => typeof model === "string" && model.startsWith(`${name}/`));
    if (gap && isUsed) throw source.mistake(gap.path, gap.problem);
    return !gap;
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
