import type { Command } from "commander";
import { examples, type Lazy, RUN, withAgent } from "./parts.ts";

export function addPolicy(program: Command, lazy: Lazy): void {
  const commands = () => import("../commands/policy.ts");
  const policy = program.command("policy").summary("try the policy").description("Try the policy, and run nothing.");
  withAgent(policy.command("check"))
    .summary("explain a decision")
    .description("Say what the gate would do with a call, and why.")
    .argument("<tool>", "the tool")
    .argument("[json]", "its arguments (default: {})")
    .option("--untrusted", "as if the run had read untrusted text")
    .option("--private", "as if the run had read private data")
    .addHelpText("after", examples(`fairlead policy check shell '{"command":"git push"}'`))
    .action(lazy(async () => (await commands()).check));
  policy
    .command("replay")
    .summary("judge past calls again")
    .description("Show which calls of past runs the policy would now decide otherwise. Try a draft with --config.")
    .argument("[run]", RUN)
    .action(lazy(async () => (await commands()).replay));
  policy
    .command("report")
    .summary("compare the classifier with people")
    .description("Compare the classifier's scores with what people decided, to choose its threshold.")
    .action(lazy(async () => (await commands()).report));
  policy.helpCommand(false);
}
