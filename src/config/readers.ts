import { messageOf } from "../core/errors.ts";
import type { Tool } from "../core/tool.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { quarantinedReader } from "../runtime/agents/quarantined-reader.ts";
import type { Settings } from "./schema.ts";
import type { Source } from "./source.ts";

/** The quarantined readers as tools, and the children that they run. The top-level model is theirs by default. */
export function readReaders(
  settings: Settings,
  source: Source,
): { tools: Record<string, Tool>; children: Pick<Agent, "name" | "model">[] } {
  const readers = Object.entries(settings.readers ?? {}).map(([key, { model = settings.model, ...entry }]) => {
    const path = ["readers", key];
    if (model === undefined) throw source.mistake(path, "It needs a `model`, since the top level has none.");
    const child = { name: `reader:${key}`, model };
    try {
      return { key, child, tool: quarantinedReader({ ...entry, ...child }) };
    } catch (error) {
      const field = ["output", "source"].find((each) => messageOf(error).includes(`\`${each}\``));
      throw source.mistake(field ? [...path, field] : path, messageOf(error));
    }
  });
  return {
    tools: Object.fromEntries(readers.map(({ key, tool }) => [key, tool])),
    children: readers.map(({ child }) => child),
  };
}
