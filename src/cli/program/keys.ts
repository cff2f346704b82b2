import type { Command } from "commander";
import { collect, parseDuration } from "../values.ts";
import { examples, type Lazy } from "./parts.ts";

export function addKeys(program: Command, lazy: Lazy): void {
  const keys = program
    .command("keys")
    .summary("list, create or revoke API keys")
    .description("List the API keys of `fairlead serve`. Only their hashes are stored.")
    .action(lazy(async () => (await import("../commands/keys.ts")).listKeys));
  keys
    .command("create")
    .summary("create a key")
    .description("Create a key and print its token, which is never shown again.")
    .argument("<principal>", "whose key it is: a person, an agent or a service")
    .option("--role <role>", "run, approve or admin; may be repeated (default: run)", collect)
    .option("--name <name>", "a note on where it is used")
    .option("--expires <duration>", "how long it lasts, such as 90d (default: until revoked)", parseDuration)
    .addHelpText("after", examples("fairlead keys create coding-agent", "fairlead keys create dana --role approve"))
    .action(lazy(async () => (await import("../commands/keys.ts")).createKey));
  keys
    .command("revoke")
    .summary("revoke a key")
    .description("Revoke a key. A running server refuses it from its next request.")
    .argument("<id>", "the key's id, as the list gives it")
    .action(lazy(async () => (await import("../commands/keys.ts")).revokeKey));
}
