import { agentIn, configFor } from "../config.ts";
import { Follower } from "../follow.ts";
import { withRuntime } from "../open.ts";
import { type AgentOptions, type GlobalOptions, identityFrom, jsonFrom } from "../options.ts";
import { warn } from "../terminal/warn.ts";

export async function callTool(
  options: GlobalOptions & AgentOptions,
  name: string,
  text: string | undefined,
): Promise<number> {
  const input = jsonFrom("The arguments", text);
  const identity = identityFrom(options);
  const config = await configFor(options);
  const agent = agentIn(config, options);
  for (const warning of config.warnings) warn(warning);
  return withRuntime(config.runtimeOptions, (runtime) =>
    new Follower(runtime, options).finish((follow) => runtime.call(agent, name, input, { ...follow, ...identity })),
  );
}
