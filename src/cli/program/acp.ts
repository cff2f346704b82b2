import type { Command } from "commander";
import { examples, type Lazy, withAgent, withLimits } from "./parts.ts";

export function addAcp(program: Command, lazy: Lazy): void {
  const acp = program
    .command("acp")
    .summary("be an editor's agent, on stdio")
    .description(
      "Speak the Agent Client Protocol on stdio, for an editor such as Zed to start. Each session is a run, with the config of the folder that the editor names.",
    )
    .option("-m, --model <id>", "as provider/model; needs no config");
  withLimits(withAgent(acp))
    .addHelpText("after", examples("fairlead acp", "fairlead acp --agent reviewer --mode read-only"))
    .action(lazy(async () => (await import("../commands/acp.ts")).acp));
}
