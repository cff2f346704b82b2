import { type Command, Option } from "commander";
import { parseList } from "../values.ts";
import { addMcp } from "./mcp.ts";
import type { Lazy } from "./parts.ts";
import { addStore } from "./store.ts";
import { addTools } from "./tools.ts";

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
