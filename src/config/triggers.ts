import { messageOf } from "../core/errors.ts";
import { suggest } from "../core/text.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { readTrigger, type TriggerOptions } from "../runtime/triggers/options.ts";
import { loadTimetable } from "../runtime/triggers/schedule.ts";
import { DEFAULT_AGENT } from "./config.ts";
import { problemWithSenders } from "./schema-chat.ts";
import { servedSources } from "./schema-triggers.ts";
import type { Settings } from "./schema.ts";
import { isUnder, type Path, type Source } from "./source.ts";
import type { Gap } from "./variables.ts";

/** Only a server needs these values, so an unset variable among them stops no other command. */
export function isInServedSource([key, , source]: Path): boolean {
  return key === "triggers" && Object.hasOwn(servedSources.shape, source ?? "");
}

/** `unservable` says why a server cannot listen for some of them. */
export async function readTriggerSettings(
  { triggers = {}, ...settings }: Settings,
  agents: readonly Agent[],
  gaps: readonly Gap[],
  source: Source,
): Promise<{ triggers: Record<string, TriggerOptions>; unservable: string[] }> {
  const names = agents.map(({ name }) => name);
  const servers = Object.keys({ ...settings.mcpServers, ...settings.servers, ...settings.mcp?.servers });
  for (const [name, options] of Object.entries(triggers)) {
    const path = ["triggers", name];
    const mistake = (steps: Path, problem: string) => source.mistake([...path, ...steps], problem);
    const isUnset = (...steps: Path) => gaps.some((gap) => isUnder(gap.path, [...path, ...steps]));
    const { agent, schedule } = source.check(path, () => readTrigger(name, options, DEFAULT_AGENT));
    if (!names.includes(agent))
      throw mistake(["agent"], `There is no agent named \`${agent}\`.${suggest(agent, names)}`);
    const { server } = options.resource ?? {};
    if (server !== undefined && !servers.includes(server) && !isUnset("resource", "server"))
      throw mistake(["resource", "server"], `There is no MCP server named \`${server}\`.${suggest(server, servers)}`);
    const problem = isUnset("senders") ? undefined : problemWithSenders(options);
    if (problem) throw mistake(options.senders ? ["senders"] : [], problem);
    if (schedule)
      await loadTimetable(schedule).catch((error: unknown) => Promise.reject(mistake(["schedule"], messageOf(error))));
  }
  const unservable = gaps.filter(({ path }) => isInServedSource(path));
  return { triggers, unservable: unservable.map(({ path, problem }) => source.describe(path, problem)) };
}
