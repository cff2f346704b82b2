import { SEARCH_TOOLS } from "../../core/gate/exposure.ts";
import { plural } from "../../core/text.ts";
import type { ToolSummary } from "../../core/tool.ts";
import { comment, propertyName, typeOf } from "./schema-type.ts";

/** About 4,000 tokens. */
const BUDGET_LENGTH = 16_000;
const MAX_DESCRIPTION_LENGTH = 600;
const MAX_EXAMPLE_LENGTH = 300;
const MAX_EXAMPLES = 2;

/** TypeScript declarations of these tools, as a script sees them. */
export function declare(tools: readonly ToolSummary[]): string {
  return ["declare const tools: {", ...tools.map(member), "};"].join("\n");
}

/** What `run_code` says of a catalogue: as many declarations as fit the budget, and the way to the rest. */
export function declareWithin(catalogue: readonly ToolSummary[]): string {
  const tools = catalogue.filter(({ name }) => name !== SEARCH_TOOLS);
  const exposed = (wanted: ToolSummary["exposure"]) => tools.filter(({ exposure }) => exposure === wanted);
  const declared = new Set<ToolSummary>();
  let left = BUDGET_LENGTH;
  for (const tool of [...exposed("code"), ...exposed("direct")]) {
    if (left < BUDGET_LENGTH / 100) break;
    const { length } = member(tool);
    if (length > left) continue;
    declared.add(tool);
    left -= length + 1;
  }
  const rest = tools.filter((tool) => !declared.has(tool));
  const unseen = rest.filter(({ exposure }) => exposure !== "direct").length;
  const lines = [
    declared.size > 0 && declare([...declared]),
    rest.length > unseen && "Your other tools can be called in the same way.",
    unseen > 0 &&
      `Not declared here: ${plural(unseen, "more tool")}. In a script, \`await tools.search_tools({ query })\` ` +
        "finds them, as `[{ name, description, inputSchema, outputSchema? }]`.",
  ];
  return lines.filter(Boolean).join("\n");
}

function member({ name, description, inputSchema, outputSchema, examples = [] }: ToolSummary): string {
  const input = typeOf(inputSchema);
  const comments = [
    comment(description, MAX_DESCRIPTION_LENGTH),
    ...examples.slice(0, MAX_EXAMPLES).map((each) => comment(`@example ${JSON.stringify(each)}`, MAX_EXAMPLE_LENGTH)),
  ];
  const signature = `${propertyName(name)}(${input === "{}" ? "" : `input: ${input}`}): Promise<${typeOf(outputSchema)}>;`;
  return [...comments, signature]
    .filter(Boolean)
    .map((line) => `  ${line}`)
    .join("\n");
}
