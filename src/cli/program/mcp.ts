import type { Command } from "commander";
import { collect } from "../values.ts";
import type { Lazy } from "./parts.ts";

export function addMcp(program: Command, lazy: Lazy): void {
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
