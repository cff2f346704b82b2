import type { Command } from "commander";
import type { Lazy } from "./parts.ts";

export function addNotifications(program: Command, lazy: Lazy): void {
  const load = () => import("../commands/notifications.ts");
  const notifications = program
    .command("notifications")
    .summary("list unsent notifications")
    .description("List the notifications that are still being tried, and those that were given up.")
    .action(lazy(async () => (await load()).listNotifications));
  const subcommand = (name: string, summary: string) =>
    notifications
      .command(name)
      .summary(summary)
      .argument("[id...]", "as the list gives them")
      .option("--all", "all that were given up");
  subcommand("resend", "send them again")
    .description("Send notifications again, under the same ids. Those that fail stay owed, with all their attempts.")
    .action(lazy(async () => (await load()).resendNotifications));
  subcommand("drop", "never send them")
    .description("Drop notifications for good, so that their runs can be pruned.")
    .action(lazy(async () => (await load()).dropNotifications));
}
