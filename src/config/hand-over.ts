import { glob, suggest } from "../core/text.ts";
import { namesOf, toolPrefix } from "../tools/names.ts";
import type { Settings } from "./schema.ts";
import type { Path, Source } from "./source.ts";

/** `tools` are those that the config itself defines. What `servers` and toolsets offer is known only once they are listed. */
export function checkHandOvers(settings: Settings, tools: string[], servers: string[], source: Source): void {
  function check(name: string | undefined, kept: string[] | undefined, path: Path): void {
    if (name === undefined) return;
    const mayExist =
      tools.flatMap(namesOf).includes(name) ||
      servers.some((server) => name.startsWith(toolPrefix(server))) ||
      Boolean(settings.toolsets?.length);
    if (!mayExist) {
      const problem = `\`${name}\` is not a team, a reader, a function tool or a server's tool.`;
      throw source.mistake(path, problem + suggest(name, tools));
    }
    const spellings = namesOf(tools.find((tool) => namesOf(tool).includes(name)) ?? name);
    if (kept && !kept.some((pattern) => spellings.some(glob(pattern))))
      throw source.mistake(path, `This agent's \`tools\` leave out \`${name}\`. Add it there.`);
  }

  check(settings.handOver, undefined, ["handOver"]);
  for (const [agent, own] of Object.entries(settings.agents ?? {}))
    check(own.handOver, own.tools, ["agents", agent, "handOver"]);
}
