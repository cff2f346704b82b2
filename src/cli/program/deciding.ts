import { type Command, Option } from "commander";
import { collect, parseDuration } from "../values.ts";
import { examples, type Lazy, RUN, WAIT } from "./parts.ts";

const EXPIRES = "when the standing approval ends, such as 7d";

export function addDeciding(program: Command, lazy: Lazy): void {
  program
    .command("waits")
    .summary("list what needs a person")
    .description("List the open waits, and the calls whose outcome is unknown. `--json` gives the waits.")
    .action(lazy(async () => (await import("../commands/waits.ts")).waits));

  program
    .command("approve")
    .summary("let a call run")
    .description("Approve a call, and carry its run on. With `--for`, later calls like it are approved too.")
    .argument("<wait>", WAIT)
    .option("--input <json>", "replace the arguments; they are checked and judged again")
    .addOption(new Option("--for <scope>", "this call, this run or every run").choices(["once", "run", "always"]))
    .option("--pattern <rule>", "which commands, as in a rule; may be repeated (default: like ones)", collect)
    .option("--when <json>", "conditions on the arguments, as in a rule")
    .option("--expires <time>", EXPIRES, parseDuration)
    .option("--clear <destination>", "let this run send private data there without asking")
    .addHelpText(
      "after",
      examples(
        "fairlead approve last --for run",
        "fairlead approve last --for always --pattern 'shell(git commit *)' --expires 7d",
        `fairlead approve last --for always --when '{"amount":{"lte":50}}'`,
      ),
    )
    .action(lazy(async () => (await import("../commands/approve.ts")).approve));

  program
    .command("deny")
    .summary("refuse a call")
    .description("Refuse a call or a question, and carry its run on.")
    .argument("<wait>", WAIT)
    .option("--reason <text>", "why; the model is told")
    .action(lazy(async () => (await import("../commands/deny.ts")).deny));

  program
    .command("answer")
    .summary("answer a tool's question")
    .description("Answer a tool's question, and carry its run on.")
    .argument("<wait>", WAIT)
    .argument("<value>", "JSON, or plain text")
    .action(lazy(async () => (await import("../commands/answer.ts")).answer));

  program
    .command("signal")
    .summary("tell a run of an outside event")
    .description("Give a run a signal, which a workflow in it waits for now or will later, and carry the run on.")
    .argument("<run>", RUN)
    .argument("<name>", "the signal's name")
    .argument("[value]", "JSON, or plain text")
    .option("--key <key>", "makes a repeat of this signal harmless")
    .action(lazy(async () => (await import("../commands/signal.ts")).signal));

  program
    .command("settle")
    .summary("say whether a write happened")
    .description("Record what you found out about a write that started and never reported.")
    .argument("<call>", "a call's id, or the start of it; or a run with one such call")
    .addOption(new Option("--happened", "it took effect").conflicts("notHappened"))
    .option("--not-happened", "it did not take effect")
    .addOption(new Option("--output <json>", "what it would have returned, for its undo").conflicts("notHappened"))
    .action(lazy(async () => (await import("../commands/settle.ts")).settle));

  addApprovals(program, lazy);
}

function addApprovals(program: Command, lazy: Lazy): void {
  const approvals = program
    .command("approvals")
    .summary("list standing approvals")
    .description("List the standing approvals, and those that a clean record has earned and that you may accept.")
    .action(lazy(async () => (await import("../commands/approvals.ts")).approvals));
  approvals
    .command("revoke")
    .summary("end a standing approval")
    .description("End a standing approval. The next call asks, in every process.")
    .argument("<approval>", "its id, or the start of it")
    .action(lazy(async () => (await import("../commands/approvals.ts")).revoke));
  approvals
    .command("accept")
    .summary("accept a proposed approval")
    .description("Accept a proposal. The approval lapses when a call of its tool is denied or undone.")
    .argument("<proposal>", "its id, or the start of it")
    .option("--expires <time>", EXPIRES, parseDuration)
    .action(lazy(async () => (await import("../commands/approvals.ts")).accept));
}
