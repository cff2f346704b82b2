import type { Command } from "commander";
import { parseCount } from "../values.ts";
import { examples, type Lazy, withAgent } from "./parts.ts";

export function addTools(program: Command, lazy: Lazy): void {
  const tools = program
    .command("tools")
    .summary("list tools, or call one")
    .description("List an agent's tools, with the effect of each and what the policy does with a call.");
  withAgent(tools).action(lazy(async () => (await import("../commands/tools.ts")).tools));
  tools
    .command("call")
    .summary("call a tool by hand")
    .description("Call one tool, with no model. The call passes the gate and is journaled like any other.")
    .argument("<name>", "the tool")
    .argument("[json]", "its arguments (default: {})")
    .addHelpText("after", examples(`fairlead tools call files__list_directory '{"path":"."}'`))
    .action(lazy(async () => (await import("../commands/tools-call.ts")).callTool));
  tools
    .command("search")
    .summary("rank tools for a query")
    .description("Rank an agent's tools for a query, as `search_tools` does for the model.")
    .argument("<query...>", "what a tool should do")
    .option("-n, --limit <n>", "at most so many (default: 5)", parseCount)
    .action(lazy(async () => (await import("../commands/tools-search.ts")).searchTools));
  tools
    .command("stats")
    .summary("show how each tool has done")
    .description("Show each tool's successes, errors, latency, approvals, denials and undos, over all runs.")
    .action(lazy(async () => (await import("../commands/tools-stats.ts")).stats));
  tools
    .command("lint")
    .summary("review tools' descriptions")
    .description(
      "Find vague and overlapping descriptions and hidden instructions, and count tokens. It exits with 1 on an error.",
    )
    .option("--strict", "exit with 1 on a warning too")
    .action(lazy(async () => (await import("../commands/tools-lint.ts")).lint));
  tools
    .command("lock")
    .summary("record tools' definitions")
    .description("Write the tools' definitions to fairlead.lock.json, beside the config.")
    .action(lazy(async () => (await import("../commands/tools-lock.ts")).lock));
  tools
    .command("check")
    .summary("compare tools with the lock file")
    .description(
      "Compare the tools with fairlead.lock.json. It exits with 1 if they differ, or if a server cannot be listed.",
    )
    .action(lazy(async () => (await import("../commands/tools-check.ts")).check));
}
