import { type Command, Option } from "commander";
import { type Lazy, WAIT } from "./parts.ts";

export function addDeciding(program: Command, lazy: Lazy): void {
  program
    .command("waits")
    .summary("list what needs a person")
    .description("List the open waits, and the calls whose outcome is unknown. `--json` gives the waits.")
    .action(lazy(async () => (await import("../commands/waits.ts")).waits));

  program
    .command("approve")
    .summary("let a call run")
    .description("Approve one call, once, and carry its run on.")
    .argument("<wait>", WAIT)
    .option("--input <json>", "replace the arguments; they are checked and judged again")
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
    .command("settle")
    .summary("say whether a write happened")
    .description("Record what you found out about a write that started and never reported.")
    .argument("<call>", "a call's id, or the start of it; or a run with one such call")
    .addOption(new Option("--happened", "it took effect").conflicts("notHappened"))
    .option("--not-happened", "it did not take effect")
    .addOption(new Option("--output <json>", "what it would have returned, for its undo").conflicts("notHappened"))
    .action(lazy(async () => (await import("../commands/settle.ts")).settle));
}
