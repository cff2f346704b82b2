import { suggest } from "../core/text.ts";
import type { CompositeTool } from "../core/tool.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { delegate } from "../teams/delegate.ts";
import { peers } from "../teams/peers.ts";
import { plan } from "../teams/plan/index.ts";
import { router } from "../teams/router.ts";
import { DEFAULT_AGENT } from "./config.ts";
import type { Settings } from "./schema.ts";
import type { Source } from "./source.ts";

type Team = NonNullable<Settings["teams"]>[string];

function toolFor(team: Team): CompositeTool | undefined {
  if (team.delegate) return delegate(team.delegate);
  if (team.router) return router(team.router);
  if (team.plan) return plan(team.plan);
  return team.peers && peers(team.peers);
}

/** The teams as tools. */
export function readTeams(settings: Settings, source: Source): Record<string, CompositeTool> {
  const agents = [DEFAULT_AGENT, ...Object.keys(settings.agents ?? {})];
  const tools = Object.entries(settings.teams ?? {}).map(([name, team]) => {
    if (name.trim() === "") throw source.mistake(["teams", name], "A team needs a name.");
    const [kind, second] = Object.keys(team);
    const tool = source.check(["teams", name, kind ?? ""], () => (second === undefined ? toolFor(team) : undefined));
    if (!tool)
      throw source.mistake(["teams", name], "It needs exactly one of `delegate`, `router`, `plan` and `peers`.");
    const unknown = tool.agents?.find((agent) => typeof agent === "string" && !agents.includes(agent));
    if (typeof unknown === "string")
      throw source.mistake(["teams", name], `There is no agent named \`${unknown}\`.${suggest(unknown, agents)}`);
    return [name, tool] as const;
  });
  return Object.fromEntries(tools);
}

/** The models that teams name, each under the name of its team. */
export function teamModels({ teams = {} }: Settings): Pick<Agent, "name" | "model">[] {
  return Object.entries(teams).flatMap(([name, team]) => {
    const users = [
      team.delegate,
      team.router,
      ...Object.values(team.router?.routes ?? {}),
      ...Object.values(team.peers?.members ?? {}),
    ];
    const models = [team.plan?.planner, team.plan?.workerModel, ...users.map((user) => user?.model)];
    return models.flatMap((model) => (model === undefined ? [] : { name, model }));
  });
}
