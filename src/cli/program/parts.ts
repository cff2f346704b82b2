import { type Command, Option, type OptionValues } from "commander";
import { parseAmount, parseCount, parseList } from "../values.ts";

/** Takes a command's options and then its arguments, and gives the exit code. */
type Handler<Options, Args extends unknown[]> = (options: Options, ...args: Args) => Promise<number>;
/** Makes an action that loads its code only when it runs, so that help is quick. */
export type Lazy = <Options extends OptionValues, Args extends unknown[]>(
  load: () => Promise<Handler<Options, Args>>,
) => (this: Command, ...args: Args) => Promise<void>;

const MODES = ["read-only", "plan-first"];

export const RUN = "a run's id, or the start of it, or `last`";
export const WAIT = "a wait's id, or the start of it; or a run with one wait, such as `last`";

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

export function withLimits(command: Command, heading = "Limits, for the whole run:"): Command {
  return command
    .optionsGroup(heading)
    .option("--usd <n>", "dollars", parseAmount)
    .option("--tokens <n>", "tokens, in and out", parseCount)
    .option("--steps <n>", "replies of the model", parseCount)
    .option("--calls <n>", "tool calls", parseCount)
    .option("--seconds <n>", "active time; waiting is free", parseAmount)
    .optionsGroup("Options:");
}

export function withAgent(command: Command): Command {
  return command
    .option("--agent <name>", "one of the config's `agents`")
    .option("--builtins <names>", "built-in tools, such as files,shell,web; needs no config", parseList)
    .addOption(new Option("--mode <mode>", "refuse changes: always, or until a plan is approved").choices(MODES))
    .option("--context <json>", "a value that every tool is given")
    .option("--principal <id>", "on whose behalf the agent acts");
}
