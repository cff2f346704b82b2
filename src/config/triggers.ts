import { messageOf } from "../core/errors.ts";
import { suggest } from "../core/text.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { readTrigger, type TriggerOptions } from "../runtime/triggers/options.ts";
import { loadTimetable } from "../runtime/triggers/schedule.ts";
import { problemWithSenders } from "./schema-chat.ts";
import { servedSources } from "./schema-triggers.ts";
import type { Settings } from "./schema.ts";
import { isWithin } from "./servers.ts";
import type { Path, Source } from "./source.ts";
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
    const at =
      (...path: string[]) =>
      (error: unknown) =>
        Promise.reject(source.mistake(["triggers", name, ...path], messageOf(error)));
    const { agent, schedule } = await Promise.resolve()
      .then(() => readTrigger(name, options, "default"))
      .catch(at());
    if (!names.includes(agent)) await at("agent")(`There is no agent named \`${agent}\`.${suggest(agent, names)}`);
    const { server } = options.resource ?? {};
    const isUnset = (...place: string[]) => gaps.some(({ path }) => isWithin(path, ["triggers", name, ...place]));
    if (server !== undefined && !servers.includes(server) && !isUnset("resource", "server"))
      await at("resource", "server")(`There is no MCP server named \`${server}\`.${suggest(server, servers)}`);
    const problem = isUnset("senders") ? undefined : problemWithSenders(options);
    if (problem) await at(...(options.senders ? ["senders"] : []))(problem);
    if (schedule) await loadTimetable(schedule).catch(at("schedule"));
  }
  const unservable = gaps.filter(({ path }) => isInServedSource(path));
  return { triggers, unservable: unservable.map(({ path, problem }) => source.describe(path, problem)) };
}
