import type { Command } from "commander";
import { collect, parseDuration } from "../values.ts";
import { examples, type Lazy } from "./parts.ts";

export function addKeys(program: Command, lazy: Lazy): void {
  const keys = program
    .command("keys")
    .summary("manage API keys and sign-ins to the console")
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
  keys
    .command("link")
    .summary("make a link that signs in to the console")
    .description("Print a link that signs whoever opens it first in to the console, for 7 days.")
    .argument("<principal>", "whom it signs in")
    .option("--role <role>", "run, approve or admin; may be repeated (default: approve)", collect)
    .option("--expires <duration>", "how long it may go unused, such as 1d (default: 1h)", parseDuration)
    .option("--url <url>", "where they reach the server (default: serve.publicUrl, or its host and port)")
    .addHelpText("after", examples("fairlead keys link dana", "fairlead keys link dana --url https://example.com"))
    .action(lazy(async () => (await import("../commands/keys-sessions.ts")).createLink));
  keys
    .command("sessions")
    .summary("list who is signed in to the console")
    .description("List the console's sessions, and the links that have not been used.")
    .action(lazy(async () => (await import("../commands/keys-sessions.ts")).listSessions));
  keys
    .command("sign-out")
    .summary("sign a principal out of the console")
    .description("End a principal's sessions and unused links. Its API keys go on working.")
    .argument("<principal>", "whom to sign out")
    .action(lazy(async () => (await import("../commands/keys-sessions.ts")).signOut));
}
