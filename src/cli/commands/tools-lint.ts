import { plural } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import type { Finding } from "../../tools/lint/finding.ts";
import { type LintReport, lintTools } from "../../tools/lint/lint.ts";
import { agentIn, configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import type { AgentOptions, GlobalOptions } from "../options.ts";
import { joinFacts } from "../terminal/format.ts";
import { paragraph, table } from "../terminal/layout.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { dim, MARKS } from "../terminal/style.ts";
import { warn } from "../terminal/warn.ts";
import { listToolsOf } from "../tool-listing.ts";

const DEAREST_SHOWN = 5;

export async function lint(options: GlobalOptions & AgentOptions & { strict?: boolean }): Promise<number> {
  const config = await configFor(options);
  const { tools, outages, warnings } = await listToolsOf(config, agentIn(config, options), options);
  const report = lintTools(tools);
  const ok = outages.length === 0 && !report.findings.some(({ severity }) => options.strict || severity === "error");
  printResult(options, { ok, ...report, unavailable: outages }, () => linesOf(report));
  for (const warning of warnings) warn(warning);
  return ok ? EXIT.done : EXIT.failed;
}

function linesOf({ findings, tokens }: LintReport): Line[] {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const summary = joinFacts(
    plural(tokens.tools.length, "tool"),
    `about ${plural(tokens.total, "token")}`,
    plural(errors, "error"),
    plural(findings.length - errors, "warning"),
  );
  if (tokens.tools.length === 0) return [paragraph(summary)];
  const servers = tokens.servers.map(
    (each) => [`${each.server ?? "(no server)"} (${each.tools})`, each.tokens] as const,
  );
  const dearest = tokens.tools.slice(0, DEAREST_SHOWN).map((each) => [each.tool, each.tokens] as const);
  return [
    ...findings.flatMap(findingLines),
    findings.length > 0 && "",
    costTable("SERVER (TOOLS)", servers),
    "",
    costTable("DEAREST TOOLS", dearest),
    "",
    paragraph(summary),
  ];
}

function findingLines({ tool, severity, rule, message }: Finding): Line[] {
  const mark = severity === "error" ? MARKS.failed : MARKS.warning;
  return [`${mark} ${escapeLine(tool)} ${dim(rule)}`, paragraph(escapeLine(message), "  ")];
}

function costTable(heading: string, costs: (readonly [name: string, tokens: number])[]): Line {
  const rows = costs.map(([name, tokens]) => [escapeLine(name), tokens.toLocaleString("en-US")]);
  return table([heading, "TOKENS"], rows, ([name = "", tokens]) => [name, `  ${tokens} tokens`]);
}
