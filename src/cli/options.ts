import { userInfo } from "node:os";
import { FairleadError } from "../core/errors.ts";
import type { Wait } from "../core/journal/view.ts";
import type { Json } from "../core/json.ts";
import { type Budget, BUDGET_UNITS } from "../core/limits.ts";
import { parseExactJson } from "../core/schema/arguments.ts";
import type { Mode } from "../policies/modes.ts";

/** What every command takes. */
export interface GlobalOptions {
  config?: string;
  json?: boolean;
}

/** Who runs, and for whom. */
export interface AgentOptions {
  agent?: string;
  mode?: Mode;
  builtins?: string[];
  context?: string;
  principal?: string;
}

export function limitsFrom(options: Budget): Budget | undefined {
  const given = BUDGET_UNITS.filter((unit) => options[unit] !== undefined);
  return given.length > 0 ? Object.fromEntries(given.map((unit) => [unit, options[unit]])) : undefined;
}

export function identityFrom({ context, principal }: AgentOptions): { context?: Json; principal?: { id: string } } {
  return {
    context: jsonFrom("--context", context),
    principal: principal === undefined ? undefined : { id: principal },
  };
}

/** JSON that a person typed. `what` names the argument. */
export function jsonFrom(what: string, text: string | undefined): Json | undefined {
  if (text === undefined) return undefined;
  const parsed = parseExactJson(text);
  if (parsed.problem === undefined) return parsed.value;
  throw new FairleadError("usage", `${what} cannot be used: ${parsed.problem}.`);
}

/** An answer is JSON where it starts like JSON, unless the question asks for text. */
export function answerFrom(text: string, wait: Wait | undefined): Json {
  const wantsText = wait?.kind === "question" && wait.schema?.type === "string";
  const isJson = wantsText ? /^".*"$/s : /^\s*([{["]|(-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?|true|false|null)\s*$)/;
  return isJson.test(text) ? (jsonFrom("The answer", text) ?? null) : text;
}

/** For the audit trail. A container's user may have no name. */
export function userName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return process.env.USER ?? process.env.USERNAME;
  }
}

/** How to call the command so that it finds the same store, for the advice that it prints. */
export function invocation({ config }: GlobalOptions): string {
  if (config === undefined) return "fairlead";
  const quoted = process.platform === "win32" ? `"${config}"` : `'${config.replaceAll("'", "'\\''")}'`;
  return `fairlead --config ${/^[\w./@:+-]+$/.test(config) ? config : quoted}`;
}
