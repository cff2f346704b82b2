import { Command, CommanderError } from "commander";
import { version } from "../version.ts";
import { EXIT } from "./exit-codes.ts";
import { addDeciding } from "./program/deciding.ts";
import { addEvals } from "./program/evals.ts";
import { addLabels } from "./program/labels.ts";
import { addLooking } from "./program/looking.ts";
import { addNotifications } from "./program/notifications.ts";
import type { Lazy } from "./program/parts.ts";
import { addPolicy } from "./program/policy.ts";
import { addRunning } from "./program/running.ts";
import { addServing } from "./program/serving.ts";
import { addSetup } from "./program/setup.ts";
import { printJson, stderr, stdout } from "./terminal/output.ts";

const EPILOGUE = `
Start with:
  fairlead init
  fairlead run "What can you do?"

Exit codes: 0 done, 1 failed,
2 bad usage or config, 3 waiting,
4 stopped.`;

/** The parser's errors that do not say what would be right. */
const MISUSES = new Set(
  ["missingArgument", "excessArguments", "unknownOption", "missingMandatoryOptionValue"].map(
    (code) => `commander.${code}`,
  ),
);

/** Every command and flag. */
export function createProgram(lazy: Lazy, writeHelp: (text: string) => void): Command {
  const program = new Command("fairlead")
    .description("Run agents that act on real systems: every action passes one gate and lands in one journal.")
    .option("--config <file>", "use this config file")
    .option("--json", "print one JSON value; never prompt")
    .version(version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print help")
    .addHelpText("after", EPILOGUE)
    .configureHelp({ showGlobalOptions: true, minWidthToWrap: 12, subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: writeHelp,
      writeErr: writeHelp,
      outputError: () => {},
      getErrHelpWidth: () => Math.min(stdout.columns, 100),
      getOutHelpWidth: () => Math.min(stdout.columns, 100),
    })
    .exitOverride();
  addRunning(program.commandsGroup("Run:"), lazy);
  addServing(program.commandsGroup("Serve:"), lazy);
  addDeciding(program.commandsGroup("Decide:"), lazy);
  addLooking(program.commandsGroup("Look:"), lazy);
  addLabels(program, lazy);
  addNotifications(program, lazy);
  addPolicy(program, lazy);
  addEvals(program.commandsGroup("Test:"), lazy);
  addSetup(program.commandsGroup("Set up:"), lazy);
  program.helpCommand("help [command]", "print help for a command");
  return program;
}

/** Runs the command that the arguments name, and gives its exit code. Throws a `CommanderError` for bad usage. */
export async function execute(args: readonly string[], { json }: { json: boolean }): Promise<number> {
  let exitCode: number = EXIT.done;
  let help = "";
  const lazy: Lazy = (load) =>
    async function (...values) {
      exitCode = await (await load())(this.optsWithGlobals(), ...values);
    };
  const program = createProgram(lazy, (text) => (help += text));
  let chosen: Command | undefined;
  program.hook("preSubcommand", (_, command) => void (chosen = command));

  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (help === "") {
      if (chosen && MISUSES.has(error.code)) error.message += `\nSee \`fairlead ${chosen.name()} --help\`.`;
      throw error;
    }
    if (error.exitCode !== 0 && args.length > 0) {
      stderr.print([help]);
      throw new CommanderError(EXIT.usage, error.code, "A command is needed: one of those above.");
    }
    if (!json) stdout.write(help);
    else printJson(error.code === "commander.version" ? { version: program.version() } : { help });
  }
  return exitCode;
}
