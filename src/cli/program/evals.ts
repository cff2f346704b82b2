import { type Command, InvalidArgumentError, Option } from "commander";
import { collect, parseAmount, parseDuration, parseList } from "../values.ts";
import { examples, type Lazy, RUN, withLimits } from "./parts.ts";

function parsePositive(text: string): number {
  if (/^0*[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 1 to 999999.");
}

function parseShare(text: string): number {
  const [, number, percent] = /^(\d+\.?\d*|\.\d+)(%?)$/.exec(text) ?? [];
  const share = Number(number) / (percent ? 100 : 1);
  if (share <= 1) return share;
  throw new InvalidArgumentError("It must be a share from 0 to 1, such as 0.9, or a percentage, such as 90%.");
}

function collectList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...parseList(text)];
}

export function addEvals(program: Command, lazy: Lazy): void {
  const evaluate = program
    .command("eval")
    .summary("measure agents on a file of tasks")
    .description(
      "Run each task in a fresh workspace, judge it by its outcome, and report. An interrupted eval goes on where it was left.",
    )
    .argument("<file>", "tasks in YAML, JSON Lines or CSV")
    .option("--agent <names>", "the config's `agents` to compare; may be repeated", collectList)
    .option("-m, --model <ids>", "models to compare; may be repeated", collectList)
    .option("--builtins <names>", "built-in tools, such as files,shell; needs no config", parseList)
    .option("-k, --repeats <n>", "trials of each task (default: 1)", parsePositive)
    .option("-j, --concurrency <n>", "trials at once (default: 1)", parsePositive)
    .option("--only <pattern>", "only tasks with this id or tag; may be repeated", collect)
    .option("--threshold <rate>", "exit with 1 under this pass rate, such as 0.9 or 90%", parseShare)
    .option("--approve <pattern>", "really run these calls when they ask; others are denied", collect)
    .option("--judge <id>", "the model for tasks with a `judge` (default: the config's)")
    .option("--total-usd <n>", "the most that the whole eval may cost; needs --usd", parseAmount)
    .option("--check-timeout <time>", "for each check (default: 5m)", parseDuration)
    .option("-o, --out <folder>", "where to write report.html, report.json and junit.xml")
    .addOption(new Option("--resume", "keep the last verdicts, even if that eval ended").conflicts("fresh"))
    .option("--fresh", "start again, even if the last eval was interrupted")
    .optionsGroup("A person's time, for the cost:")
    .option("--hourly-rate <usd>", "what an hour costs", parseAmount)
    .option("--review-minutes <n>", "to review each trial", parseAmount)
    .option("--approval-minutes <n>", "to decide each approval or question", parseAmount);
  withLimits(evaluate, "Limits, for each trial:")
    .addHelpText(
      "after",
      examples(
        "fairlead eval tasks.csv",
        "fairlead eval tasks.yaml -k 5 --threshold 90%",
        "fairlead eval tasks.yaml --agent default,careful",
      ),
    )
    .action(lazy(async () => (await import("../commands/eval.ts")).evaluate));

  program
    .command("record")
    .summary("save a run to replay as a test")
    .description("Write a run's journal to a file, for `fairlead replay`. It holds all that the run read and said.")
    .argument("<run>", RUN)
    .argument("<file>", "such as refund.jsonl")
    .option("--force", "replace the file if there is one")
    .action(lazy(async () => (await import("../commands/eval-replay.ts")).record));

  program
    .command("replay")
    .summary("test the agent against recorded runs")
    .description(
      "Run recordings again under the present config, with no model and no effects. It exits with 1 if any diverges.",
    )
    .argument("<file...>", "what `fairlead record` wrote")
    .action(lazy(async () => (await import("../commands/eval-replay.ts")).replayAll));
}
