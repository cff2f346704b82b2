import type { Command } from "commander";
import { examples, type Lazy } from "./parts.ts";

export function addGateway(program: Command, lazy: Lazy): void {
  program
    .command("gateway")
    .description("serve the tools over MCP, on stdio")
    .option("--server <name>", "only this MCP server, under its own names")
    .option("--principal <id>", "on whose behalf the client calls", "local")
    .addHelpText("after", examples("fairlead gateway", "fairlead gateway --server github"))
    .action(lazy(async () => (await import("../commands/gateway.ts")).gateway));
}
