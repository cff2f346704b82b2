import { FairleadError } from "../../core/errors.ts";
import { escapeLine } from "../../display/escape.ts";
import { createToolIndex } from "../../tools/search/index.ts";
import { agentIn, configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import type { AgentOptions, GlobalOptions } from "../options.ts";
import { previewText } from "../terminal/format.ts";
import { paragraph, table } from "../terminal/layout.ts";
import { withSpinner } from "../terminal/live.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { warn } from "../terminal/warn.ts";
import { listToolsOf } from "../tool-listing.ts";

export async function searchTools(
  options: GlobalOptions & AgentOptions & { limit?: number },
  words: string[],
): Promise<number> {
  const query = words.join(" ");
  if (query.trim() === "") throw new FairleadError("usage", "The query is empty. Say what a tool should do.");
  const config = await configFor(options);
  const agent = agentIn(config, options);
  const { tools, warnings } = await listToolsOf(config, agent, options);
  const { aboveTokens: _aboveTokens, ...ranking } = agent.search ?? {};
  const index = createToolIndex(tools, { ...ranking, onWarning: (message) => warnings.push(message) });
  const matches = await withSpinner("Searching", Promise.resolve(index.search(query, options.limit)));
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const found = matches.map((match) => ({ ...match, ...byName.get(match.name) }));
  printResult(options, found, () => [tableOf(found)]);
  for (const warning of warnings) warn(warning);
  return EXIT.done;
}

function tableOf(found: { name: string; score: number; description?: string }[]): Line {
  if (found.length === 0) return paragraph("No tool matches. Try other words.");
  const rows = found.map(({ name, score, description = "" }) => [
    escapeLine(name),
    score.toFixed(2),
    previewText(description),
  ]);
  return table(["TOOL", "SCORE", "DESCRIPTION"], rows, ([name = "", score]) => [name, `  ${score}`]);
}
