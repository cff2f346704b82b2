import type { Draft, DraftCheck } from "../ensemble.ts";
import { messageOf } from "../errors.ts";
import type { Catalog } from "../gate/catalog.ts";
import type { LoadedAgent } from "../host.ts";
import { hasUnreadMessage, stepsTaken } from "../journal/state.ts";
import { type Json, toJson } from "../json.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { type Parsed, parseExactJson } from "../schema/arguments.ts";
import { plural, shorten, suggest } from "../text.ts";
import { limitsOf } from "./budget.ts";
import { performChecks } from "./duties.ts";
import { readCall } from "./reply.ts";
import type { Scope } from "./scope.ts";

// What an agent demands of its model's replies. The runtime enforces it, whatever a provider does.

export function outputInstructions({ output }: LoadedAgent): string | undefined {
  const schema = output?.jsonSchema && JSON.stringify(output.jsonSchema);
  return (
    output && `Your final answer must be JSON and nothing else${schema ? `, and must fit this schema: ${schema}` : "."}`
  );
}

/** The tool that the next reply must call. Stops the run if the agent names one that it lacks. */
export function requiredTool(scope: Scope, catalog: Catalog): string | undefined {
  const { run, agent } = scope;
  if (!agent.requiredTool) return undefined;
  const step = hasUnreadMessage(run) ? 1 : stepsTaken(run) + 1;
  const stop = (reason: string) =>
    scope.raise(scope, { status: "stopped", cause: "unavailable", reason, aborts: "nothing" });
  let name: unknown;
  try {
    name = agent.requiredTool({ step, context: structuredClone(run.context) });
  } catch (error) {
    return stop(scope.host.secrets.redact(`\`requiredTools\` threw: ${messageOf(error)}`));
  }
  if (name === undefined || name === null) return undefined;
  if (typeof name !== "string") return stop("`requiredTools` must give a tool's name or `undefined`, and no promise.");
  const entry = catalog.entries.get(name);
  if (entry && entry.exposure !== "code" && !entry.tool.duty && !entry.tool.internal) return entry.name;
  const names = catalog.summaries.map((summary) => summary.name);
  return stop(`This step requires \`${name}\`, which the model cannot call.${suggest(name, names)}`);
}

/** What to tell the model, if the reply that would end the run is not good enough. Stops the run after too many of those. */
export async function objectTo(scope: Scope): Promise<string | undefined> {
  const { run, agent } = scope;
  let problem = run.required === undefined ? undefined : `You must call \`${run.required}\` first.`;
  if (problem === undefined && agent.output && run.output === undefined) {
    const output = await scope.unlessHalted(readOutput(scope, run.reply?.message.text ?? ""));
    if (output.problem === undefined) scope.record({ type: "output.accepted", output: output.value });
    problem = output.problem;
  }
  problem ??= await performChecks(scope);
  if (problem === undefined) return undefined;
  const { corrections = DEFAULT_LIMITS.corrections } = limitsOf(scope);
  if (run.objections < corrections) return `[You are not done. Mend this, then answer again.] ${problem}`;
  const reason = `The answer is still not accepted after ${plural(corrections, "correction")}: ${shorten(problem, 600)}`;
  return scope.raise(scope, { status: "stopped", cause: "corrections", reason, aborts: "nothing" });
}

/** JSON, alone or in the one code fence of a reply. Nothing is repaired. */
async function readOutput({ agent, host }: Scope, reply: string): Promise<Parsed<Json>> {
  // A local server with no parser for it leaves the model's reasoning in the text.
  const text = reply.replace(/^\s*<think>[^]*?<\/think>/, "");
  const pieces = text.split(/^[ \t]*```\w*[ \t]*\r?$/m);
  const whole = parseExactJson(text);
  const parsed = whole.problem !== undefined && pieces.length === 3 ? parseExactJson(pieces[1] ?? "") : whole;
  if (parsed.problem !== undefined) return { problem: `The answer must be JSON and nothing else: ${parsed.problem}.` };
  try {
    const checked = (await agent.output?.validate(parsed.value)) ?? parsed;
    if (checked.problem === undefined) return { value: toJson(checked.value) };
    return { problem: host.secrets.redact(`The answer does not fit the schema: ${checked.problem}.`) };
  } catch (error) {
    return { problem: host.secrets.redact(`The answer could not be checked: ${messageOf(error)}.`) };
  }
}

/** Finds, without running anything, what would be sent back if the draft were taken. */
export async function problemWithDraft(
  scope: Scope,
  catalog: Catalog,
  draft: Draft,
  check: DraftCheck | undefined,
): Promise<string | undefined> {
  const { run, agent } = scope;
  if (draft.finish === "length" || draft.finish === "refusal") return `The reply ended early: ${draft.finish}.`;
  for (const written of draft.calls) {
    const { tool, input, problem } = readCall(run, draft, written);
    const entry = catalog.entries.get(tool);
    if (problem !== undefined || !entry) return problem ?? `There is no tool named \`${shorten(tool, 200)}\`.`;
    const checked = await entry.validate(input).catch((error: unknown) => ({ problem: messageOf(error) }));
    if (checked.problem !== undefined) return `Invalid arguments for \`${tool}\`: ${checked.problem}.`;
  }
  if (draft.calls.length === 0 && draft.finish === "stop") {
    if (run.required !== undefined) return `It did not call \`${run.required}\`.`;
    if (draft.text.trim() === "") return "The reply is empty.";
    const problem = agent.output && (await readOutput(scope, draft.text)).problem;
    if (problem !== undefined) return problem;
  }
  try {
    const seen = { messages: [...run.history], context: structuredClone(run.context) };
    const verdict = check ? await check(structuredClone(draft), seen) : true;
    return verdict === true ? undefined : verdict || "It failed the check.";
  } catch (error) {
    return `The check failed: ${messageOf(error)}`;
  }
}
