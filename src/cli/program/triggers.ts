import { type Command, Option } from "commander";
import { DELIVERY_STATUSES } from "../../core/delivery.ts";
import { parseCount } from "../values.ts";
import { examples, type Lazy } from "./parts.ts";

const DELIVERY = "a delivery's id, or the start of it, or `last`";

export function addTriggers(program: Command, lazy: Lazy): void {
  const triggers = program
    .command("triggers")
    .summary("list webhooks and schedules, and what came to them")
    .description("List the config's triggers with their next times, and the latest deliveries. It changes nothing.")
    .action(lazy(async () => (await import("../commands/triggers.ts")).listTriggers));
  triggers
    .command("deliveries")
    .summary("list the events that came")
    .description("List the events that came, newest first, with what became of each.")
    .argument("[trigger]", "only this one's")
    .addOption(new Option("--status <status>", "only these").choices(DELIVERY_STATUSES))
    .option("-n, --limit <n>", "how many (default: 20)", parseCount)
    .action(lazy(async () => (await import("../commands/triggers.ts")).listDeliveries));
  triggers
    .command("show")
    .summary("show one event")
    .description("Show one event, with its payload.")
    .argument("<delivery>", DELIVERY)
    .action(lazy(async () => (await import("../commands/triggers.ts")).showDelivery));
  triggers
    .command("fire")
    .summary("give a trigger an event by hand")
    .description("Give a trigger an event, and follow its run as `fairlead run` would. No server is needed.")
    .argument("<trigger>", "its name")
    .option("--payload <file>", "a file of JSON or text, or - for standard input")
    .option("--type <type>", "the event's type (default: manual)")
    .option("--sender <name>", "who sent it (default: you)")
    .option("--key <key>", "in place of the one that the payload gives")
    .option("--id <id>", "the event's id, so that a repeat acts once")
    .option("--filter", "hold it to the trigger's filters")
    .option("--detach", "only store it, for a server to work on")
    .addHelpText(
      "after",
      examples("fairlead triggers fire nightly", "fairlead triggers fire review --payload event.json"),
    )
    .action(lazy(async () => (await import("../commands/triggers-fire.ts")).fire));
  triggers
    .command("replay")
    .summary("have an event worked on again")
    .description(
      "Have an event worked on again. A failed one's run is resumed where it ended; a handled one acts afresh.",
    )
    .argument("[delivery]", DELIVERY)
    .option("--failed <trigger>", "all of this trigger's failed events, for a server to work on")
    .option("--detach", "only make it pending, for a server to work on")
    .action(lazy(async () => (await import("../commands/triggers-fire.ts")).replay));
}
