import { type Command, Option } from "commander";
import { parseCount, parseDuration, parseOrdinal } from "../values.ts";
import { type Lazy, RUN } from "./parts.ts";

export function addLooking(program: Command, lazy: Lazy): void {
  const statuses = ["running", "waiting", "done", "stopped", "failed"];
  program
    .command("runs")
    .description("List runs, newest first.")
    .summary("list runs")
    .option("-n, --limit <n>", "at most so many (default: 20, or all with --json)", parseCount)
    .addOption(new Option("--status <status>", "only those").choices(statuses))
    .option("--search <words>", "only those whose task, id, agent or principal has each word")
    .action(lazy(async () => (await import("../commands/runs.ts")).runs));

  program
    .command("show")
    .summary("show what a run did")
    .description("Show a run's journal as a timeline. `--json` gives the run.")
    .argument("<run>", RUN)
    .addOption(new Option("--events", "print the stored events, one to a line").conflicts("request"))
    .option("--request [n]", "print the exact body of the nth request to the model, or of the last", parseOrdinal)
    .action(lazy(async () => (await import("../commands/show.ts")).show));

  program
    .command("diff")
    .summary("show what a run changed")
    .description(
      "Print what a run's commands and file tools changed in the workspace, as a patch, and whether its checks still hold.",
    )
    .argument("<run>", RUN)
    .action(lazy(async () => (await import("../commands/diff.ts")).diff));

  const audit = program.command("audit").summary("verify, export or prune").description("Look after the journal.");
  audit
    .command("verify")
    .summary("check the hash chains")
    .description("Check the hash chain of one run, or of all. It exits with 1 if any is damaged.")
    .argument("[run]", RUN)
    .option("--head <hash>", "a head kept from an earlier check, which must still be in the chain")
    .action(lazy(async () => (await import("../commands/verify.ts")).verify));
  for (const parent of [audit, program]) {
    const hidden = parent === program;
    parent
      .command("export", { hidden })
      .summary("print events as JSON Lines")
      .description("Print the events of one run, or of all, as JSON Lines, each with its hash.")
      .argument("[run]", RUN)
      .action(lazy(async () => (await import("../commands/export.ts")).exportEvents));
    parent
      .command("prune", { hidden })
      .summary("remove old runs")
      .description("Remove old runs for good. One that waits, has work left or is unsettled stays.")
      .requiredOption("--older-than <age>", "time since the last event, such as 30d or 12h", parseDuration)
      .option("--dry-run", "only list them")
      .option("--abandon-workspaces", "on Postgres: also those with folders on other machines")
      .action(lazy(async () => (await import("../commands/prune.ts")).prune));
  }
  audit.helpCommand(false);
}
