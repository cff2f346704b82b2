import { type Command } from "commander";
import { collect } from "../values.ts";
import { type Lazy, examples, RUN, withAgent, withLimits } from "./parts.ts";

export function addRunning(program: Command, lazy: Lazy): void {
  const run = program
    .command("run")
    .summary("do a task, or hold a conversation")
    .description("Do one task. With no prompt, on a terminal, hold a conversation. Piped input is added to the prompt.")
    .argument("[prompt...]", "what to do")
    .option("-m, --model <id>", "as provider/model; needs no config")
    .option(
      "-f, --file <path>",
      "add a text file, an image or a PDF to the prompt; may be repeated; `-` waits for piped input",
      collect,
    )
    .option("--worktree", "work in a git worktree of the run's own")
    .option("-c, --continue", "send the prompt to the last run, or to the run whose id comes first");
  withLimits(withAgent(run))
    .addHelpText(
      "after",
      examples(
        'fairlead run "Refund order 1042"',
        'git diff | fairlead run "Review it"',
        'fairlead run --continue "Go on"',
      ),
    )
    .action(lazy(async () => (await import("../commands/run.ts")).run));

  const resume = program
    .command("resume")
    .summary("carry a run on")
    .description("Carry on a run that was interrupted, stopped or failed. Limits given here replace the run's own.")
    .argument("[run]", RUN)
    .option("-m, --model <id>", "go on with another model")
    .option("--all", "pick up every run whose process died, or whose timer is due");
  withLimits(resume)
    .addHelpText("after", examples("fairlead resume last --usd 2", "fairlead resume --all"))
    .action(lazy(async () => (await import("../commands/resume.ts")).resume));

  program
    .command("cancel")
    .summary("stop a run")
    .description("Stop a run, in whichever process it is working, and withdraw its waits. It exits with 4.")
    .argument("[run]", RUN)
    .option("--all", "stop every run that is working or waiting")
    .option("--reason <text>", "why, for the journal")
    .action(lazy(async () => (await import("../commands/cancel.ts")).cancel));

  program
    .command("undo")
    .summary("reverse what a run did")
    .description("Reverse a run's effects, newest first. On a terminal it shows the plan and asks.")
    .argument("<run>", RUN)
    .option("--dry-run", "only show the plan")
    .option("--to <call>", "go back only as far as this call, and include it")
    .option("-y, --yes", "do not ask")
    .action(lazy(async () => (await import("../commands/undo.ts")).undo));
}
