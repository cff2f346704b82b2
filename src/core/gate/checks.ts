import { messageOf } from "../errors.ts";
import type { Outcome } from "../journal/events.ts";
import { outcomeText } from "../journal/history.ts";
import { toJson } from "../json.ts";
import type { Scope } from "../run/scope.ts";
import { validator } from "../schema/schema.ts";
import { type CheckResult, DEFAULT_TIMEOUT_MS, type LeafTool } from "../tool.ts";
import { lookUp } from "./hooks.ts";
import { invoke, type Invoked } from "./invoke.ts";
import { type Success, toSuccess } from "./results.ts";
import type { Validated } from "./validation.ts";

/** Takes what an attempt returned. Where there are checks it is journaled first, so that a crash among them loses nothing. */
export function checkResult(scope: Scope, { call }: Validated, tool: LeafTool, returned: unknown): Outcome | undefined {
  const outcome = toSuccess(returned, scope.host.secrets);
  if (!tool.outputSchema && !tool.checks?.length && !tool.verify) {
    for (const warning of outcome.warnings ?? []) scope.warn(`\`${call.tool}\`: ${warning}`);
    return outcome;
  }
  scope.record({ type: "call.returned", call: call.id, outcome });
  return undefined;
}

/** The output schema, the checks, then the postcondition. A write that is blocked here may well have happened. */
export async function runChecks(
  scope: Scope,
  validated: Validated,
  tool: LeafTool,
  success: Success,
): Promise<Outcome> {
  const { call } = validated;
  const { outputSchema, verify } = tool;
  const output = () => toJson(success.output);
  const bounds = { effect: "read", timeoutMs: tool.timeoutMs ?? DEFAULT_TIMEOUT_MS } as const;
  const redact = (text: string) => scope.host.secrets.redact(text);
  const blocked = (why: string): Outcome => ({ status: "error", kind: "contract", message: redact(why) });

  if (outputSchema) {
    const result = await invoke(
      scope,
      call,
      bounds,
      async () => (await validator(outputSchema)(output())).problem ?? true,
    );
    const problem = problemIn(result);
    if (problem) return blocked(`The result does not match the tool's output schema: ${problem}`);
  }

  const warnings: string[] = [];
  for (const check of tool.checks ?? []) {
    const problem = problemIn(await invoke(scope, call, bounds, () => check.test(output(), validated.input())));
    if (problem && check.action !== "warn") return blocked(`The result was blocked by a check: ${problem}`);
    if (problem) warnings.push(redact(problem));
  }

  // A look-up that a wide pattern gave this very hook must not look itself up, for ever.
  if (verify && !(typeof verify === "object" && call.id.endsWith(".verify"))) {
    const hook = typeof verify === "function" ? verify.bind(tool, validated.input(), output()) : verify;
    const problem = problemIn(await lookUp(scope, validated, tool, "verify", hook));
    if (problem) return blocked(`The call reported success, but that could not be verified: ${problem}`);
  }

  // The checks have not seen what else the native form holds.
  const { native: _, ...checked } = success;
  if (warnings.length === 0) return tool.checks?.length ? checked : success;
  for (const warning of warnings) scope.warn(`\`${call.tool}\`: ${warning}`);
  return {
    ...checked,
    warnings,
    text: [outcomeText(success), ...warnings.map((text) => `[Warning: ${text}]`)].join("\n"),
  };
}

function problemIn(result: Invoked<CheckResult>): string | undefined {
  if ("error" in result) return messageOf(result.error);
  if (result.value === true) return undefined;
  if (result.value === false || result.value === "") return "the condition does not hold";
  return typeof result.value === "string" ? result.value : "the hook must give `true`, or text that says what is wrong";
}
