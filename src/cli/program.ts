import { readFileSync } from "node:fs";
import { Command, CommanderError, Option, type OptionValues } from "commander";
import { EXIT } from "./exit-codes.ts";
import { printJson, stderr, stdout } from "./terminal/output.ts";
import { collect, parseAmount, parseCount, parseDuration, parseList, parseOrdinal } from "./values.ts";

/** Takes a command's options and then its arguments, and gives the exit code. */
type Handler<Options, Args extends unknown[]> = (options: Options, ...args: Args) => Promise<number>;
/** Makes an action that loads its code only when it runs, so that help is quick. */
type Lazy = <Options extends OptionValues, Args extends unknown[]>(
  load: () => Promise<Handler<Options, Args>>,
) => (this: Command, ...args: Args) => Promise<void>;

const RUN = "a run's id, or the start of it, or `last`";
const WAIT = "a wait's id, or the start of it; or a run with one wait, such as `last`";
const EPILOGUE = `
Start with:
  fairlead init
  fairlead run "What can you do?"

Exit codes: 0 done, 1 failed,
2 bad usage or config, 3 waiting,
4 stopped.`;

/** Runs the command that the arguments name, and gives its exit code. Throws a `CommanderError` for bad usage. */
export async function execute(args: readonly string[], { json }: { json: boolean }): Promise<number> {
  const { version }: { version: string } = JSON.parse(
    readFileSync(new URL("../../package.json", import.meta.url), "utf8"),
  );
  let exitCode: number = EXIT.done;
  let help = "";
  const lazy: Lazy = (load) =>
    async function (...values) {
      exitCode = await (await load())(this.optsWithGlobals(), ...values);
    };
  const program = new Command("fairlead")
    .description("Run agents that act on real systems: every action passes one gate and lands in one journal.")
    .option("--config <file>", "use this config file")
    .option("--json", "print one JSON value; never prompt")
    .version(version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print help")
    .addHelpText("after", EPILOGUE)
    .configureHelp({ showGlobalOptions: true, minWidthToWrap: 12, subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: (text) => (help += text),
      writeErr: (text) => (help += text),
      outputError: () => {},
      getErrHelpWidth: () => Math.min(stdout.columns, 100),
      getOutHelpWidth: () => Math.min(stdout.columns, 100),
    })
    .exitOverride();
  addRunning(program.commandsGroup("Run:"), lazy);
  addDeciding(program.commandsGroup("Decide:"), lazy);
  addLooking(program.commandsGroup("Look:"), lazy);
  addSetup(program.commandsGroup("Set up:"), lazy);
  program.helpCommand("help [command]", "print help for a command");

  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError) || help === "") throw error;
    if (error.exitCode !== 0 && args.length > 0) {
      stderr.print([help]);
      throw new CommanderError(EXIT.usage, error.code, "A command is needed: one of those above.");
    }
    if (!json) stdout.write(help);
    else printJson(error.code === "commander.version" ? { version } : { help });
  }
  return exitCode;
}

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

function withLimits(command: Command): Command {
  return command
    .optionsGroup("Limits, for the whole run:")
    .option("--usd <n>", "dollars", parseAmount)
    .option("--tokens <n>", "tokens, in and out", parseCount)
    .option("--steps <n>", "replies of the model", parseCount)
    .option("--calls <n>", "tool calls", parseCount)
    .option("--seconds <n>", "active time; waiting is free", parseAmount)
    .optionsGroup("Options:");
}

function withAgent(command: Command): Command {
  return command
    .option("--agent <name>", "one of the config's `agents`")
    .option("--builtins <names>", "built-in tools, such as files,shell,web; needs no config", parseList)
    .option("--context <json>", "a value that every tool is given")
    .option("--principal <id>", "on whose behalf the agent acts");
}

function addRunning(program: Command, lazy: Lazy): void {
  const run = program
    .command("run")
    .summary("do a task, or hold a conversation")
    .description("Do one task. With no prompt, on a terminal, hold a conversation. Piped input is added to the prompt.")
    .argument("[prompt...]", "what to do")
    .option("-m, --model <id>", "as provider/model; needs no config")
    .option("-f, --file <path>", "add a text file to the prompt; may be repeated; `-` waits for piped input", collect)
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
    .action(lazy(async () => (await import("./commands/run.ts")).run));

  const resume = program
    .command("resume")
    .summary("carry a run on")
    .description("Carry on a run that was interrupted, stopped or failed. Limits given here replace the run's own.")
    .argument("[run]", RUN)
    .option("-m, --model <id>", "go on with another model")
    .option("--all", "pick up every run whose process died, or whose timer is due");
  withLimits(resume)
    .addHelpText("after", examples("fairlead resume last --usd 2", "fairlead resume --all"))
    .action(lazy(async () => (await import("./commands/resume.ts")).resume));

  program
    .command("cancel")
    .summary("stop a run")
    .description("Stop a run, in whichever process it is working, and withdraw its waits. It exits with 4.")
    .argument("[run]", RUN)
    .option("--all", "stop every run that is working or waiting")
    .option("--reason <text>", "why, for the journal")
    .action(lazy(async () => (await import("./commands/cancel.ts")).cancel));

  program
    .command("undo")
    .summary("reverse what a run did")
    .description("Reverse a run's effects, newest first. On a terminal it shows the plan and asks.")
    .argument("<run>", RUN)
    .option("--dry-run", "only show the plan")
    .option("--to <call>", "go back only as far as this call, and include it")
    .option("-y, --yes", "do not ask")
    .action(lazy(async () => (await import("./commands/undo.ts")).undo));
}

function addDeciding(program: Command, lazy: Lazy): void {
  program
    .command("waits")
    .summary("list what needs a person")
    .description("List the open waits, and the calls whose outcome is unknown. `--json` gives the waits.")
    .action(lazy(async () => (await import("./commands/waits.ts")).waits));

  program
    .command("approve")
    .summary("let a call run")
    .description("Approve one call, once, and carry its run on.")
    .argument("<wait>", WAIT)
    .option("--input <json>", "replace the arguments; they are checked and judged again")
    .action(lazy(async () => (await import("./commands/approve.ts")).approve));

  program
    .command("deny")
    .summary("refuse a call")
    .description("Refuse a call or a question, and carry its run on.")
    .argument("<wait>", WAIT)
    .option("--reason <text>", "why; the model is told")
    .action(lazy(async () => (await import("./commands/deny.ts")).deny));

  program
    .command("answer")
    .summary("answer a tool's question")
    .description("Answer a tool's question, and carry its run on.")
    .argument("<wait>", WAIT)
    .argument("<value>", "JSON, or plain text")
    .action(lazy(async () => (await import("./commands/answer.ts")).answer));

  program
    .command("settle")
    .summary("say whether a write happened")
    .description("Record what you found out about a write that started and never reported.")
    .argument("<call>", "a call's id, or the start of it; or a run with one such call")
    .addOption(new Option("--happened", "it took effect").conflicts("notHappened"))
    .option("--not-happened", "it did not take effect")
    .addOption(new Option("--output <json>", "what it would have returned, for its undo").conflicts("notHappened"))
    .action(lazy(async () => (await import("./commands/settle.ts")).settle));
}

function addLooking(program: Command, lazy: Lazy): void {
  const statuses = ["running", "waiting", "done", "stopped", "failed"];
  program
    .command("runs")
    .description("List runs, newest first.")
    .summary("list runs")
    .option("-n, --limit <n>", "at most so many (default: 20, or all with --json)", parseCount)
    .addOption(new Option("--status <status>", "only those").choices(statuses))
    .action(lazy(async () => (await import("./commands/runs.ts")).runs));

  program
    .command("show")
    .summary("show what a run did")
    .description("Show a run's journal as a timeline. `--json` gives the run.")
    .argument("<run>", RUN)
    .addOption(new Option("--events", "print the stored events, one to a line").conflicts("request"))
    .option("--request [n]", "print the exact body of the nth request to the model, or of the last", parseOrdinal)
    .action(lazy(async () => (await import("./commands/show.ts")).show));

  program
    .command("diff")
    .summary("show what a run changed")
    .description(
      "Print what a run's commands and file tools changed in the workspace, as a patch, and whether its checks still hold.",
    )
    .argument("<run>", RUN)
    .action(lazy(async () => (await import("./commands/diff.ts")).diff));

  const audit = program.command("audit").summary("verify, export or prune").description("Look after the journal.");
  audit
    .command("verify")
    .summary("check the hash chains")
    .description("Check the hash chain of one run, or of all. It exits with 1 if any is damaged.")
    .argument("[run]", RUN)
    .option("--head <hash>", "a head kept from an earlier check, which must still be in the chain")
    .action(lazy(async () => (await import("./commands/verify.ts")).verify));
  for (const parent of [audit, program]) {
    const hidden = parent === program;
    parent
      .command("export", { hidden })
      .summary("print events as JSON Lines")
      .description("Print the events of one run, or of all, as JSON Lines, each with its hash.")
      .argument("[run]", RUN)
      .action(lazy(async () => (await import("./commands/export.ts")).exportEvents));
    parent
      .command("prune", { hidden })
      .summary("remove old runs")
      .description("Remove old runs for good. One that waits, has work left or is unsettled stays.")
      .requiredOption("--older-than <age>", "time since the last event, such as 30d or 12h", parseDuration)
      .option("--dry-run", "only list them")
      .action(lazy(async () => (await import("./commands/prune.ts")).prune));
  }
  audit.helpCommand(false);
}

function addSetup(program: Command, lazy: Lazy): void {
  program
    .command("init")
    .summary("write a first config")
    .description("Write fairlead.json, and keep the state and .env out of git. An existing config is never replaced.")
    .option("-m, --model <id>", "as provider/model (default: by the keys that are set)")
    .addOption(new Option("--starter <name>", "the tools to start with").choices(["files", "code", "demo", "blank"]))
    .option("--trust [server...]", "believe the read-only annotations of these servers, or of all")
    .option("-y, --yes", "ask nothing: no tools and no trust, but for what the flags say")
    .action(lazy(async () => (await import("./commands/init.ts")).init));

  program
    .command("doctor")
    .summary("check the setup")
    .description("Check Node, the config, the store, the models, the sandbox and each MCP server. No model is called.")
    .option("-m, --model <id>", "check this model")
    .option("--builtins <names>", "check these built-in tools", parseList)
    .action(lazy(async () => (await import("./commands/doctor.ts")).doctor));

  const tools = program
    .command("tools")
    .summary("list tools, or call one")
    .description("List an agent's tools, with the effect of each and what the policy does with a call.");
  withAgent(tools).action(lazy(async () => (await import("./commands/tools.ts")).tools));
  tools
    .command("call")
    .summary("call a tool by hand")
    .description("Call one tool, with no model. The call passes the gate and is journaled like any other.")
    .argument("<name>", "the tool")
    .argument("[json]", "its arguments (default: {})")
    .addHelpText("after", examples(`fairlead tools call files__list_directory '{"path":"."}'`))
    .action(lazy(async () => (await import("./commands/tools-call.ts")).callTool));
}
