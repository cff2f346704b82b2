import { isJsonObject } from "../../core/json.ts";
import { parseExactJson } from "../../core/schema/arguments.ts";
import type { Infer } from "../../core/schema/schema.ts";
import { shorten } from "../../core/text.ts";
import type { CompositeContext } from "../../core/tool-context.ts";
import { type Plan, PLANNER, type PlanStep } from "../../display/plan.ts";
import { plannerInstructions, type ToolList } from "./briefs.ts";
import type { Settings } from "./options.ts";

/** Strict providers take no open object and no optional key, so arguments travel as text. */
const DRAFT_SCHEMA = {
  type: "object",
  properties: {
    steps: {
      type: "array",
      items: {
        type: "object",
        properties: {
          id: { type: "string", description: "A short name, such as find_order." },
          title: { type: "string", description: "What it does, in a few words, for a person." },
          kind: { type: "string", enum: ["tool", "agent"] },
          name: { type: "string", description: "The tool or the agent." },
          input: { type: "string", description: "A tool's arguments as a JSON object, or an agent's task." },
          after: { type: "array", items: { type: "string" } },
        },
        required: ["id", "title", "kind", "name", "input", "after"],
        additionalProperties: false,
      },
    },
    answer: { type: ["string", "null"] },
    giveUp: { type: ["string", "null"] },
  },
  required: ["steps", "answer", "giveUp"],
  additionalProperties: false,
} as const;

type Draft = Infer<typeof DRAFT_SCHEMA>;

export type Proposal = { plan: Plan } | { problems: string[] } | { ending: string };

/** One conversation with the planner: each message is a child run that continues the last. */
export function openPlanner(context: CompositeContext, settings: Settings, tools: ToolList) {
  const variation = {
    model: settings.planner,
    instructions: plannerInstructions(settings, tools),
    tools: { only: [] },
    output: DRAFT_SCHEMA,
  };
  let continues: string | undefined;
  return async (message: string): Promise<Proposal> => {
    const run = await context.run(context.agent, message, { ...variation, continues, label: PLANNER });
    if (run.status !== "done") return { ending: `The planner gave no plan: ${run.reason}` };
    continues = run.id;
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the output has passed the schema that types it
    return read(run.output as Draft);
  };
}

function read({ steps: drafts, answer, giveUp }: Draft): Proposal {
  if (giveUp && drafts.length === 0) return { ending: `The planner gave up: ${shorten(giveUp, 2000)}` };
  const problems: string[] = [];
  const steps = drafts.flatMap(({ id, title, kind, name, input, after }): PlanStep | [] => {
    const common = { id, ...(title && { title: shorten(title, 200) }), ...(after.length > 0 && { after }) };
    if (kind === "agent") return { ...common, agent: name, task: input };
    const parsed = parseExactJson(input.trim() || "{}");
    if (parsed.problem === undefined && isJsonObject(parsed.value))
      return { ...common, tool: name, input: parsed.value };
    const why = parsed.problem === undefined ? "" : ` (${parsed.problem})`;
    problems.push(
      `The step \`${shorten(id, 60)}\`: its \`input\` is not a JSON object${why}. References go in quotes.`,
    );
    return [];
  });
  return problems.length > 0 ? { problems } : { plan: { steps, ...(answer && { answer }) } };
}
