import { type Command, Option } from "commander";
import { collect, parseCount, parseList } from "../values.ts";
import { type Lazy, examples, withAgent } from "./parts.ts";
import { addStore } from "./store.ts";

export function addSetup(program: Command, lazy: Lazy): void {
  program
    .command("init")
    .summary("write a first config, or import one")
    .description("Write fairlead.json, and keep the state and .env out of git. An existing config is never replaced.")
    .option("-m, --model <id>", "as provider/model (default: by the keys that are set)")
    .addOption(new Option("--starter <name>", "the tools to start with").choices(["files", "code", "demo", "blank"]))
    .addOption(
      new Option("--import [file]", "take the MCP servers from a config of Claude, Cursor or VS Code").conflicts(
        "starter",
      ),
    )
    .option("--trust [server...]", "believe the read-only annotations of these servers, or of all")
    .option("--private [server...]", "mark these servers and APIs, or all, as holding private data")
    .option("-y, --yes", "ask nothing: no tools and no trust, but for what the flags say")
    .action(lazy(async () => (await import("../commands/init.ts")).init));

  program
    .command("doctor")
    .summary("check the setup")
    .description("Check Node, the config, the store, the models, the sandbox and each MCP server. No model is called.")
    .option("-m, --model <id>", "check this model")
    .option("--builtins <names>", "check these built-in tools", parseList)
    .action(lazy(async () => (await import("../commands/doctor.ts")).doctor));

  addTools(program, lazy);
  addMcp(program, lazy);
  addStore(program, lazy);
}

function addTools(program: Command, lazy: Lazy): void {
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

function addMcp(program: Command, lazy: Lazy): void {
  const mcp = program.command("mcp").summary("sign in to MCP servers").description("Sign in to an MCP server, or out.");
  mcp
    .command("login")
    .summary("sign in to a server")
    .description(
      "Sign in to an MCP server with OAuth. Over SSH, open the URL anywhere and paste the address that it leads to.",
    )
    .argument("<server>", "its name in the config")
    .option("--scope <scope>", "ask for this scope too; may be repeated", collect)
    .option("--principal <id>", "whose account, where each principal links their own")
    .option("--no-browser", "only print the URL")
    .action(lazy(async () => (await import("../commands/mcp-login.ts")).login));
  mcp
    .command("logout")
    .summary("sign out of a server")
    .description("Delete a server's tokens, and revoke them where its authorization server allows.")
    .argument("<server>", "its name in the config")
    .option("--principal <id>", "whose account, where each principal links their own")
    .action(lazy(async () => (await import("../commands/mcp-logout.ts")).logout));
  mcp.helpCommand(false);
}
