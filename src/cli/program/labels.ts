import type { Command } from "commander";
import type { Lazy } from "./parts.ts";

export function addLabels(program: Command, lazy: Lazy): void {
  const labels = program
    .command("labels")
    .summary("list labelled files and notes")
    .description("List the files and notes that were written by a run which had read private or untrusted data.")
    .action(lazy(async () => (await import("../commands/labels.ts")).listLabels));
  labels
    .command("clear")
    .summary("take labels off")
    .description("Take the labels off files or notes that you have looked at. A folder covers what is in it.")
    .argument("[path...]", "as the list gives them")
    .option("--all", "take every label off")
    .action(lazy(async () => (await import("../commands/labels.ts")).clearLabels));
}
