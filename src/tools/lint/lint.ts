import { plural } from "../../core/text.ts";
import { termsOf } from "../search/terms.ts";
import { estimateTokens } from "../search/tokens.ts";
import { type Finding, type LintedTool, type Problem, SEVERITIES } from "./finding.ts";
import { hiddenInstructions } from "./instructions.ts";
import { findOverlaps } from "./overlap.ts";
import { vagueness } from "./vague.ts";

/** A tenth of what all of an agent's definitions may cost before they are deferred. */
const COSTLY_TOKENS = 1000;
const SERVER_PREFIX = /^(.+?)__/;

export interface LintReport {
  /** Errors first, then in the order of the tools. */
  findings: Finding[];
  /** Estimates, dearest first. `server` is the prefix of a tool's name, or null where it has none. */
  tokens: {
    total: number;
    servers: { server: string | null; tools: number; tokens: number }[];
    tools: { tool: string; tokens: number }[];
  };
}

export function lintTools(tools: readonly LintedTool[]): LintReport {
  const known = new Map<string, string[]>();
  const read = tools.map((tool) => ({
    tool,
    described: new Set(termsOf(tool.description, known)),
    named: new Set(termsOf(tool.name.replace(SERVER_PREFIX, ""), known)),
    tokens: estimateTokens(tool),
  }));
  const overlaps = findOverlaps(read);
  const findings = read.flatMap(({ tool, tokens, ...wording }, position) =>
    [
      ...hiddenInstructions(tool),
      ...vagueness(tool.description, wording),
      ...overlapWith(tools[overlaps.get(position) ?? -1]),
      ...costliness(tokens),
    ].map((problem) => ({ tool: tool.name, severity: SEVERITIES[problem.rule], ...problem })),
  );
  return {
    findings: findings.toSorted((a, b) => a.severity.localeCompare(b.severity)),
    tokens: costsOf(read.map(({ tool, tokens }) => ({ tool: tool.name, tokens }))),
  };
}

function overlapWith(twin: LintedTool | undefined): Problem[] {
  if (!twin) return [];
  const message = `Its description is nearly that of \`${twin.name}\`. Say when to use which, or leave one out.`;
  return [{ rule: "overlap", message }];
}

function costliness(tokens: number): Problem[] {
  if (tokens <= COSTLY_TOKENS) return [];
  return [{ rule: "costly", message: `Its definition takes about ${plural(tokens, "token")}. Shorten or defer it.` }];
}

function costsOf(tools: LintReport["tokens"]["tools"]): LintReport["tokens"] {
  const sum = (some: typeof tools) => some.reduce((total, { tokens }) => total + tokens, 0);
  const dearestFirst = (a: { tokens: number }, b: { tokens: number }) => b.tokens - a.tokens;
  const byServer = Map.groupBy(tools, ({ tool }) => SERVER_PREFIX.exec(tool)?.[1] ?? null);
  const servers = [...byServer].map(([server, own]) => ({ server, tools: own.length, tokens: sum(own) }));
  return { total: sum(tools), servers: servers.toSorted(dearestFirst), tools: tools.toSorted(dearestFirst) };
}
