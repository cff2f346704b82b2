import { type AgentModel, choose } from "../ensemble.ts";
import { SEARCH_TOOLS, withFound } from "../gate/exposure.ts";
import { previewsFor } from "../gate/large-results.ts";
import { offer } from "../gate/offer.ts";
import { writeOffRequest } from "../journal/finish.ts";
import type { Additions } from "../journal/history.ts";
import { wasEdited } from "../journal/state.ts";
import { shorten } from "../text.ts";
import { outgrowsWindow, planCompaction } from "./compaction-plan.ts";
import { compact } from "./compaction.ts";
import { outputInstructions, requiredTool } from "./demands.ts";
import { recordFailure, recordReply } from "./reply.ts";
import { Requests, type Setup } from "./requests.ts";
import type { Scope } from "./scope.ts";
import { pauseUntil } from "./timers.ts";

/** What the runtime has to say to the model. An `objection` sends back a reply that would have ended the run. */
export interface Prompting {
  objection?: string;
  advice?: string;
}

/** One reply of the model, or a compaction where that must come first. Its result or its failure ends up in the journal. */
export async function takeStep(scope: Scope, model: AgentModel, prompting: Prompting): Promise<void> {
  const { run, agent } = scope;
  writeOffRequest(scope.pass.journal, run);
  if (run.retry) await pauseUntil(scope, run.retry.at, `${model.id} asked us to wait before the next request.`);

  const previews = previewsFor(run.turn, model);
  const { catalog, instructions } = await offer(scope, run.hasPreviews || previews !== undefined);
  const parts = [agent.instructions, ...instructions, outputInstructions(agent)];
  const setup: Setup = {
    instructions: scope.host.secrets.redact(parts.filter(Boolean).join("\n\n")),
    tools: model.addsTools ? withFound(catalog, run.found) : catalog.definitions,
    catalog,
  };
  const required = requiredTool(scope, catalog);
  const notes = notesFor(scope, setup, prompting, required);
  const additions: Additions = {
    ...(run.unread.length > 0 && { take: run.unread.length }),
    ...(notes.length > 0 && { notes }),
    ...(prompting.objection !== undefined && { objects: true }),
    previews,
    required,
  };

  if (outgrowsWindow(run, model, setup, additions)) {
    scope.warn(
      `The task, the instructions and the tools look larger than the window of ${model.id}. A local server may drop part of them without an error.`,
    );
  }
  const compaction = planCompaction(scope, model, setup, additions);
  const requests = new Requests(scope, setup, additions, compaction?.request);
  try {
    if (compaction) await compact(scope, model, compaction, requests);
    else recordReply(scope, requests, await choose(model, requests));
  } catch (error) {
    recordFailure(scope, model, requests, error);
  } finally {
    requests.settle();
  }
}

function notesFor({ run }: Scope, setup: Setup, prompting: Prompting, required: string | undefined): string[] {
  const notes = [prompting.objection, prompting.advice].filter((note) => note !== undefined);
  for (const { tool, input, waits } of run.turn) {
    if (waits.some(wasEdited))
      notes.push(`[The approver changed the arguments of \`${tool}\` to ${shorten(JSON.stringify(input), 2000)}.]`);
  }
  if (run.sent && run.sent.instructions !== setup.instructions)
    notes.push(`[Your instructions have changed. These replace them from here on:]\n${setup.instructions}`);
  if (required !== undefined && (run.reply || run.required !== required)) {
    const isOnOffer = run.found.has(required) || setup.tools.some(({ name }) => name === required);
    const first = isOnOffer ? "" : ` Get its definition from \`${SEARCH_TOOLS}\` first.`;
    notes.push(`[Call \`${required}\` now, and no other tool.${first}]`);
  }
  const hasNews = run.turn.length > 0 || run.unread.length > 0 || notes.length > 0;
  if (run.history.at(-1)?.role === "assistant" && !hasNews && run.lastFinish !== "pause")
    notes.push("[Your last reply was cut off by the output limit. Go on from where it ended.]");
  return notes;
}
