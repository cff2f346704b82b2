import type { Variation } from "../../core/child.ts";
import { selectTools } from "../../tools/select.ts";
import { type Agent, checkAgent } from "./agent.ts";

/** The agent as one child has it. Throws if the variation is malformed. */
export function vary(agent: Agent, { model, instructions, moreInstructions, tools, output }: Variation): Agent {
  // What an agent demands of its own job does not hold for another.
  const hasOtherJob = instructions !== undefined;
  const varied: Agent = {
    ...agent,
    ...(hasOtherJob && { output: undefined, requiredTools: undefined }),
    // A tool that took over would heed no part of the variation.
    handOver: undefined,
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- it is checked below
    ...(model !== undefined && { model: model as Agent["model"] }),
    instructions: [instructions ?? agent.instructions, moreInstructions].filter(Boolean).join("\n\n"),
    ...(tools && { tools: selectTools(agent.tools ?? {}, `the child \`${agent.name}\``, tools) }),
    ...(output && { output }),
  };
  checkAgent(varied);
  return varied;
}
