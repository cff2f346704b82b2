import { Console } from "node:console";
import { CommanderError } from "commander";
import { FairleadError, messageOf } from "../core/errors.ts";
import { escapeText } from "../display/escape.ts";
import { withoutLogins } from "../stores/postgres/address.ts";
import { EXIT } from "./exit-codes.ts";
import { execute } from "./program.ts";
import { handleSignals } from "./signals.ts";
import { paragraph } from "./terminal/layout.ts";
import { printJson, stderr, stdout } from "./terminal/output.ts";
import { dim, red } from "./terminal/style.ts";

const args = process.argv.slice(2);
/** Read here, since it also shapes the error for arguments that cannot be parsed. */
const json = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).includes("--json");

function printError(code: string, text: string): void {
  // An error may quote an argument, or a line of the config.
  const message = withoutLogins(text);
  if (json && !stdout.isUsed) printJson({ error: { code, message } });
  stderr.print([paragraph(message, `${red("error:")} `)]);
}

/** Prints what was thrown, and gives the exit code for it. */
function report(error: unknown): number {
  if (error instanceof CommanderError) {
    printError("usage", error.message.replace(/^error: /, ""));
    return EXIT.usage;
  }
  if (error instanceof FairleadError) {
    printError(error.code, messageOf(error));
    return error.code === "store" ? EXIT.failed : EXIT.usage;
  }
  printError("internal", messageOf(error));
  if (error instanceof Error && process.env.FAIRLEAD_DEBUG) stderr.print([dim(escapeText(error.stack ?? ""))]);
  return EXIT.failed;
}

function hideSqliteWarning(): void {
  const printers = process.listeners("warning");
  process.removeAllListeners("warning").on("warning", (warning) => {
    if (warning.name === "ExperimentalWarning" && /\bSQLite\b/.test(warning.message)) return;
    for (const print of printers) print(warning);
  });
}

/** A tool may leave a timer or a socket open, so the process does not wait to run out of work. */
async function exit(code: number): Promise<never> {
  await Promise.all([stdout.flush(), stderr.flush()]);
  process.exit(code);
}

hideSqliteWarning();
// What a config or a tool logs must not end up in the result.
globalThis.console = new Console(process.stderr);
handleSignals((code) => {
  if (json && !stdout.isUsed) printJson({ error: { code: "interrupted", message: "The command was interrupted." } });
  process.exit(code);
});
process.on("uncaughtException", (error) => void exit(report(error)));
process.once("beforeExit", () => void exit(report(new Error("The command awaits something that can never happen."))));

void execute(args, { json }).catch(report).then(exit);
