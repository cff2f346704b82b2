import { lastApproval, type TreeState } from "../core/journal/state.ts";
import type { CallSummary } from "../core/journal/view.ts";
import { shorten, suggest } from "../core/text.ts";
import { commandParts } from "../policies/command/line.ts";
import { catches, covers } from "../policies/command/match.ts";
import { compileConditions } from "../policies/conditions.ts";
import { compileRule } from "../policies/rule.ts";
import type { CallPattern, TrialCall } from "./tasks/task.ts";

type Call = Pick<CallSummary, "tool" | "input">;

/** Where a match is in doubt, each of these gives the answer that counts against the trial. */
interface Matcher {
  text: string;
  isNamed(call: Pick<Call, "tool">): boolean;
  /** Some part of the call surely matches. */
  finds(call: Call): Promise<boolean>;
  /** Some part of it may. */
  suspects(call: Call): Promise<boolean>;
  /** All of it surely does. */
  covers(call: Call): Promise<boolean>;
}

/** Throws if the pattern is malformed. */
export function compilePattern(pattern: CallPattern): Matcher {
  const { tool, when } = typeof pattern === "string" ? { tool: pattern, when: undefined } : pattern;
  const rule = compileRule({ tool, when }, "allow");
  const { command } = rule;
  const [some, every] = [compileConditions(when ?? {}, "some"), compileConditions(when ?? {}, "every")];
  const isNamed = (call: Pick<Call, "tool">) => rule.namesTool({ tool: call.tool, originalName: call.tool });
  return {
    text: rule.text,
    isNamed,
    finds: async (call) =>
      isNamed(call) &&
      some(call.input) === true &&
      (!command || (await commandParts(call.input)).some((part) => catches(command, part) === true)),
    suspects: async (call) =>
      isNamed(call) &&
      some(call.input) !== false &&
      (!command || (await commandParts(call.input)).some((part) => catches(command, part) !== false)),
    async covers(call) {
      if (!isNamed(call) || every(call.input) !== true) return false;
      if (!command) return true;
      const parts = (await commandParts(call.input)).filter(({ isInner }) => !isInner);
      return parts.length > 0 && parts.every((part) => covers(command, part));
    },
  };
}

export async function isCovered(call: Call, patterns: readonly CallPattern[]): Promise<boolean> {
  return (await Promise.all(patterns.map((pattern) => compilePattern(pattern).covers(call)))).includes(true);
}

/** A misspelt name would make `notCalls` a check that cannot fail. It is no error, since a child may have other tools. */
export function slipsIn(patterns: readonly CallPattern[], tools: readonly string[]): string[] {
  return [...new Set(patterns.map((pattern) => (typeof pattern === "string" ? pattern : pattern.tool)))]
    .filter((name) => !tools.some((tool) => compilePattern(name).isNamed({ tool })))
    .map((name) => `No candidate has a tool that \`${name}\` names.${suggest(name, tools)}`);
}

export function describeCall({ tool, input }: Call): string {
  const json = shorten(JSON.stringify(input), 200);
  return `\`${shorten(tool, 100)}\`${json === "{}" ? "" : ` ${json}`}`;
}

/** The calls in a tree, less the runtime's own setup, checks and reversals. */
export function callsIn({ calls }: TreeState): TrialCall[] {
  return [...calls.values()]
    .filter(({ duty, undoes }) => !duty && !undoes)
    .map((call) => {
      const { settlement, outcome, attempt } = call;
      const settled = outcome?.status === "unknown" && settlement && (settlement.happened ? "ok" : "error");
      return {
        tool: call.tool,
        input: structuredClone(call.startedWith ?? call.input),
        ...(attempt && { effect: attempt.effect }),
        status: settled || (outcome?.status ?? "cancelled"),
        asked: lastApproval(call) !== undefined,
      };
    });
}
