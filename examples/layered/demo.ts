// node examples/layered/demo.ts [--wait]
import { setImmediate } from "node:timers/promises";
import { parseArgs, styleText } from "node:util";
import type { JournalEvent } from "fairlead";
import { isJsonObject, type Json } from "../../src/core/json.ts";
import { escapeLine } from "../../src/display/escape.ts";
import { targetIn } from "../../src/display/target.ts";
import { say } from "../support-desk/command.ts";
import { setStage, type Stage } from "./stage.ts";
import {
  approveInConsole,
  killAndRestart,
  openIssue,
  undo,
  untilDone,
  verifyJournal,
  workUntilAsked,
} from "./story.ts";

const waitsForYou = readFlags().wait;
const cleanUps: (() => unknown)[] = [];
const interrupted = new Promise<true>((resolve) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve(true));
});

try {
  say("Starting three MCP servers, a git repository, a carrier's agent, a warehouse system and `fairlead serve`.");
  console.log("As fairlead.yaml comes, the model is SCRIPTED, and its costs are made up.");
  const stage = await setStage((cleanUp) => cleanUps.push(cleanUp));
  await Promise.race([tell(stage), interrupted]);
} catch (error) {
  // Ctrl-C also ends the programs that the story is using, which is no failure.
  if (!(await Promise.race([interrupted, setImmediate(false)]))) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
} finally {
  while (cleanUps.length > 0) await cleanUps.pop()?.();
  // After Ctrl-C the story may still be in the middle of a step.
  process.exit();
}

async function tell(stage: Stage): Promise<void> {
  const showMain = () => show(stage.world.git(["log", "--first-parent", "--format=main: %h %s"]).split("\n"));

  say("1. GitHub reports an issue.");
  show([`With a wrong signature: HTTP ${await openIssue(stage, "a-wrong-secret")}`]);
  show([`With the right one: HTTP ${await openIssue(stage)}`]);

  say("2. The agent works, until the merge needs a person.");
  const { id } = await workUntilAsked(stage, narrator());

  say("3. The server is killed with SIGKILL, and started again.");
  await killAndRestart(stage);

  if (waitsForYou) {
    say("4. The merge is yours to approve. This link signs you in, once:");
    console.log(`\n  ${styleText("cyan", stage.server.console)}`);
  } else {
    say("4. The merge is approved in the console, by a browser. To do that yourself, pass --wait.");
    await approveInConsole(stage);
  }
  const { text, usage } = await untilDone(stage, id);
  const cap = (await stage.client.budget(id)).items.find(({ unit }) => unit === "usd")?.limit;
  show([text, `It cost $${usage.usd?.toFixed(2)}, under a cap of $${cap?.toFixed(2)}.`]);
  showMain();

  say("5. fairlead undo");
  const { reversed = [], notReversed = [] } = (await undo(stage, id)).undo ?? {};
  show(reversed.map(({ tool }) => `Reversed: ${tool}`));
  show(notReversed.map(({ tool, input, reason }) => `Not reversed: ${tool}${aimOf(input)}. ${reason}`));
  showMain();

  say("6. fairlead audit verify");
  show((await verifyJournal(stage, id)).map(({ events }) => `The chain of ${events} events is intact.`));
  if (!waitsForYou) return;
  say("The console has the run's timeline. Ctrl-C stops everything, and removes its files.");
  await interrupted;
}

/** A line for each call, indented under the script or the delegation that made it. */
function narrator(): (event: JournalEvent) => void {
  let root: string | undefined;
  return (event) => {
    root ??= event.run;
    const indent = event.run !== root || (event.type === "call.proposed" && event.parent) ? "  " : "";
    if (event.type === "call.proposed" && event.duty !== "check")
      show([`${indent}${event.tool} ${JSON.stringify(event.input)}`.slice(0, 110)]);
    if (event.type === "call.recorded" && event.fact.type === "evidence")
      show([`${indent}The check \`${event.fact.command}\` ${event.fact.passed ? "passes" : "fails"}.`]);
    if (event.type === "signal.received") show(["  A push notification comes from the carrier."]);
  };
}

function aimOf(input: Json): string {
  const target = targetIn(isJsonObject(input) ? input.on : undefined);
  return target ? `, ${target}` : "";
}

function show(lines: string[]): void {
  for (const line of lines) console.log(`  ${escapeLine(line)}`);
}

function readFlags() {
  try {
    return parseArgs({ options: { wait: { type: "boolean" } } }).values;
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    console.error("Usage: node examples/layered/demo.ts [--wait]");
    return process.exit(2);
  }
}
