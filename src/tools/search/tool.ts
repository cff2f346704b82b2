import type { AgentModel } from "../../core/ensemble.ts";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import type { ToolSearch } from "../../core/gate/exposure.ts";
import { plural, shorten } from "../../core/text.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { type Tool, tool, type ToolSummary } from "../../core/tool.ts";
import { declare } from "../code/declarations.ts";
import { checkEmbeddingOptions } from "./embeddings/options.ts";
import { createToolIndex, type SearchOptions, type ToolIndex } from "./index.ts";

export interface SearchSettings extends SearchOptions {
  /** Tools are deferred when their definitions come to more than this: 10,000 by default, or half the model's window. */
  aboveTokens?: number;
}

const DEFAULT_ABOVE_TOKENS = 10_000;
const MAX_SOURCES_NAMED = 100;
/** For the definitions that one search gives: about 4,000 tokens, which then stay in every request. */
const MAX_GIVEN_LENGTH = 16_000;

export function checkSearch(settings: SearchSettings): void {
  rejectUnknownOptions("`search`", settings, ["aboveTokens", "embeddings", "cacheDir", "onWarning", "env"]);
  if (settings.embeddings) checkEmbeddingOptions("search.embeddings", settings.embeddings);
  const { aboveTokens = 0 } = settings;
  if (typeof aboveTokens !== "number" || !(aboveTokens >= 0))
    throw new FairleadError("usage", "`search.aboveTokens` must be a number, 0 or more.");
}

export function toolSearch({ aboveTokens, ...options }: SearchSettings, model: AgentModel | undefined): ToolSearch {
  return {
    aboveTokens: aboveTokens ?? Math.min(DEFAULT_ABOVE_TOKENS, (model?.contextWindow ?? Infinity) / 2),
    tool: (tools) => searchTool(tools, options, model?.addsTools === true),
  };
}

function searchTool(tools: readonly ToolSummary[], options: SearchOptions, addsTools: boolean): Tool {
  const unseen = tools.filter(({ exposure }) => exposure !== "direct");
  const searched = unseen.length > 0 ? unseen : tools;
  const byName = new Map(searched.map((summary) => [summary.name, summary]));
  let index: ToolIndex | undefined;
  return tool({
    description: `Find more tools, by keywords for what you want done or by exact name. ${overview(searched)}`,
    inputSchema: {
      type: "object",
      properties: {
        query: { type: "string", minLength: 1, maxLength: 2000 },
        limit: { type: "integer", minimum: 1, maximum: 20, description: "5 by default." },
      },
      required: ["query"],
    },
    effect: "read",
    // As the definitions in a request are.
    untrusted: false,
    timeoutMs: 600_000,
    async execute({ query, limit }, context) {
      index ??= createToolIndex(searched, options);
      const found = (await index.search(query, limit, { signal: context.signal })).flatMap(
        ({ name }) => byName.get(name) ?? [],
      );
      const given = withinBudget(found);
      const deferred = given.filter(({ exposure }) => exposure === "deferred").map(({ name }) => name);
      if (deferred.length > 0) await context.record({ type: "found", tools: deferred });
      const output = found.map(({ exposure: _exposure, ...summary }) => summary);
      return new ToolResult(output, [describeFound(given, addsTools), ...mention(found, given)].join("\n"));
    },
  });
}

/** A model searches better when it knows what there is to find. */
function overview(tools: readonly ToolSummary[]): string {
  const sources = [...new Set(tools.flatMap(({ name }) => /^(.+?)__/.exec(name)?.[1] ?? []))];
  const named =
    sources.slice(0, MAX_SOURCES_NAMED).join(", ") + (sources.length > MAX_SOURCES_NAMED ? " and more" : "");
  return `It covers ${plural(tools.length, "tool")}${named && `, from: ${named}`}.`;
}

/** The best match whatever its size, and the others that there is room for. */
function withinBudget(found: ToolSummary[]): ToolSummary[] {
  let left = MAX_GIVEN_LENGTH;
  return found.filter(({ description, inputSchema, examples }, rank) => {
    const { length } = JSON.stringify([description, inputSchema, examples]);
    if (rank > 0 && length > left) return false;
    left -= length;
    return true;
  });
}

function mention(found: ToolSummary[], given: ToolSummary[]): string[] {
  const lines = found.filter((each) => !given.includes(each)).map(headline);
  return lines.length > 0 ? ["These match too. Search for one by its name to get its definition:", ...lines] : [];
}

function headline({ name, description }: ToolSummary): string {
  return `${name}: ${shorten(description.replaceAll(/\s+/g, " "), 100)}`;
}

function describeFound(found: ToolSummary[], addsTools: boolean): string {
  if (found.length === 0) return "No tool matches. Try other words, or fewer.";
  const forCode = found.filter(({ exposure }) => exposure === "code");
  const others = found.filter(({ exposure }) => exposure !== "code");
  const lines = addsTools
    ? others.map(headline)
    : others.map(({ name, description, inputSchema, examples }) =>
        JSON.stringify({ name, description, inputSchema, examples }),
      );
  if (others.length > 0) lines.unshift(addsTools ? "These are now among your tools:" : "Call these with call_tool:");
  if (forCode.length > 0) lines.push("Call these from run_code:", declare(forCode));
  return lines.join("\n");
}
