import type { AgentModel } from "../ensemble.ts";
import { ToolError } from "../errors.ts";
import { outcomeText } from "../journal/history.ts";
import type { CallState, RunState } from "../journal/state.ts";
import type { Scope } from "../run/scope.ts";
import { plural, sliceText } from "../text.ts";
import { type Tool, tool } from "../tool.ts";

// A result that is too large for a request is shown as a preview, and `read_result` gives the rest.

const MAX_TURN_LENGTH = 100_000;
const MIN_PREVIEW_LENGTH = 400;
const MAX_MATCHES = 20;

/** Characters for all the results of one turn: about a quarter of the window. */
function turnAllowance(model: AgentModel | undefined): number {
  return Math.min(MAX_TURN_LENGTH, model?.contextWindow ?? Infinity);
}

/** Previews for the results that do not fit, by call. Small results stay whole, and the large ones share what is left. */
export function previewsFor(turn: readonly CallState[], model: AgentModel): Record<string, string> | undefined {
  const results = turn.map(({ id, outcome }) => ({ id, text: outcome ? outcomeText(outcome) : "" }));
  let left = turnAllowance(model);
  let previews: Record<string, string> | undefined;
  for (const [index, { id, text }] of results.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const share = Math.max(MIN_PREVIEW_LENGTH, Math.floor(left / (results.length - index)));
    if (text.length > share) (previews ??= {})[id] = preview(id, text, Math.floor(share / 2));
    left -= Math.min(text.length, share);
  }
  return previews;
}

function preview(id: string, text: string, length: number): string {
  const head = sliceText(text, 0, Math.floor(length * 0.8));
  const tail = sliceText(text, text.length - Math.floor(length * 0.2), text.length);
  const gap = plural(text.length - head.length - tail.length, "character");
  return `${head}\n[${gap} left out. Call read_result with id "${id}" and offset ${head.length} to read on, or with search to find text.]\n${tail}`;
}

export function readResultTool(scope: Scope): Tool {
  const pageLength = Math.floor(turnAllowance(scope.agent.model) / 2);
  return tool({
    description: "Read on in a result that was too large to show, or search it.",
    inputSchema: {
      type: "object",
      properties: {
        id: { type: "string", description: "The id that the shortened result gave, or an earlier call's." },
        offset: { type: "integer", minimum: 0, description: "The character to start at." },
        search: { type: "string", minLength: 1, description: "Exact text to find. Gives each match with its offset." },
      },
      required: ["id"],
    },
    effect: "read",
    untrusted: false,
    async execute({ id, offset = 0, search }, context) {
      const call = scope.state.calls.get(id);
      if (!call?.outcome || !isSameConversation(scope.run, call.run))
        throw new ToolError(`No result has the id "${id}".`, { kind: "input" });
      if (call.gathered.length > 0) await context.record({ type: "labels", labels: [...call.gathered] });
      const text = outcomeText(await scope.pass.journal.outcomeOf(call));
      if (search !== undefined) return findMatches(text, search, offset);
      const page = sliceText(text, offset, offset + pageLength);
      const end = offset + page.length;
      return `${page}\n[${end < text.length ? `Next offset: ${end} of ${text.length}` : "End of the result"}.]`;
    },
  });
}

function isSameConversation(run: RunState | undefined, other: RunState): boolean {
  while (run && run !== other) run = run.continues;
  return run !== undefined;
}

function findMatches(text: string, search: string, offset: number): string {
  const lines: string[] = [];
  for (let at = text.indexOf(search, offset); at >= 0; at = text.indexOf(search, at + search.length)) {
    if (lines.length === MAX_MATCHES) return `${lines.join("\n")}\n[More matches from offset ${at}.]`;
    lines.push(`[offset ${at}] ${sliceText(text, Math.max(0, at - 100), at + search.length + 100)}`);
  }
  return lines.join("\n") || "No match.";
}
