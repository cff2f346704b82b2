import { plural } from "../../core/text.ts";
import { formatDuration } from "../../display/duration.ts";
import type { Decision, ReplayedCall } from "../../runtime/policy/trials.ts";
import { agentIn, configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import { type AgentOptions, type GlobalOptions, identityFrom, jsonFrom } from "../options.ts";
import { findStore, withStore } from "../store.ts";
import { remark, summaryRow } from "../terminal/calls.ts";
import { joinFacts } from "../terminal/format.ts";
import { paragraph, table } from "../terminal/layout.ts";
import { withSpinner } from "../terminal/live.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { bold, dim } from "../terminal/style.ts";
import { warn } from "../terminal/warn.ts";

const VERBS = { allow: "runs", ask: "asks", deny: "is denied", score: "is scored" };
const SHOWN_OF_EACH = 10;

type CheckOptions = GlobalOptions & AgentOptions & { untrusted?: boolean; private?: boolean };

export async function check(options: CheckOptions, tool: string, json = "{}"): Promise<number> {
  const input = jsonFrom("The input", json);
  const labels = (["untrusted", "private"] as const).filter((kind) => options[kind]);
  const config = await configFor(options);
  const agent = agentIn(config, options);
  return withRuntime({ ...config.runtimeOptions, store: await findStore(options) }, async (runtime) => {
    const identity = identityFrom(options);
    const decision = await withSpinner("Checking", runtime.policy.check(agent, tool, input, { ...identity, labels }));
    printResult(options, decision, () => decisionLines(tool, decision));
    for (const warning of [...config.warnings, ...(await runtime.tools(agent, identity)).warnings]) warn(warning);
    return EXIT.done;
  });
}

function decisionLines(
  tool: string,
  { action, reason, effect, destinations, approvers, expiresInMs }: Decision,
): Line[] {
  const facts = joinFacts(
    effect !== "none" && `effect: ${effect}`,
    destinations.length > 0 && `sends to: ${destinations.join(", ")}`,
    approvers && `approvers: ${approvers.join(", ")}`,
    expiresInMs !== undefined && `expires after ${formatDuration(expiresInMs)}`,
  );
  return [
    paragraph(`${tool} ${VERBS[action]}.`, "", bold),
    paragraph(reason, "  "),
    facts !== "" && paragraph(facts, "  ", dim),
  ];
}

export async function replay(options: GlobalOptions, id: string | undefined): Promise<number> {
  const config = await configFor(options);
  for (const warning of config.warnings) warn(warning);
  return withRuntime({ ...config.runtimeOptions, store: await findStore(options) }, async (runtime) => {
    const result = { calls: 0, changed: [] as ReplayedCall[], skipped: [] as ReplayedCall[] };
    const collect = async () => {
      for await (const call of runtime.policy.replay(id)) {
        result.calls++;
        if (call.now?.action !== call.was) (call.now ? result.changed : result.skipped).push(call);
      }
    };
    await withSpinner("Replaying", collect());
    const groups = Map.groupBy([...result.changed, ...result.skipped], ({ was, now }) =>
      now
        ? `${{ allow: "Ran", ask: "Asked", deny: "Was denied" }[was]}, and now ${VERBS[now.action]}`
        : "Cannot be judged now",
    );
    printResult(options, result, () => [
      ...[...groups].flatMap(([title, calls]) => groupLines(title, calls)),
      paragraph(`Of ${plural(result.calls, "call")}, ${result.changed.length} would be decided otherwise.`),
    ]);
    return EXIT.done;
  });
}

function groupLines(title: string, calls: ReplayedCall[]): Line[] {
  const more = calls.length - SHOWN_OF_EACH;
  return [
    bold(`${title}: ${calls.length}`),
    ...calls
      .slice(-SHOWN_OF_EACH)
      .flatMap((call) => [summaryRow(call, dim("·")), remark(`${call.runId}: ${call.now?.reason ?? call.problem}`, 1)]),
    more > 0 && dim(`  … and ${more} earlier, which --json lists`),
    "",
  ];
}

export function report(options: GlobalOptions): Promise<number> {
  return withStore(options, async (runtime) => {
    const found = await runtime.policy.report();
    const { scored, failed, approved, rejected, thresholds } = found;
    const rows = thresholds.map(({ askAt, approvedUnasked, rejectedUnasked }) => [
      String(askAt),
      `${approvedUnasked} of ${approved}`,
      `${rejectedUnasked} of ${rejected}`,
    ]);
    printResult(options, found, () => [
      paragraph(`The classifier scored ${plural(scored, "call")}, and failed on ${failed}.`),
      paragraph(`People approved ${approved} of them, and denied, edited or undid ${rejected}.`),
      ...(approved + rejected === 0
        ? [paragraph('To gather decisions, set "askAt": 0 for a while: every call is then scored, and asks.')]
        : ["", table(["askAt", "PROMPTS SAVED", "WRONGLY RUN"], rows, (row) => [row.join(" · ")])]),
    ]);
    return EXIT.done;
  });
}
