import { CreateElicitationResponse, RequestError, type SendRequestOptions } from "@agentclientprotocol/sdk";
import { known } from "../../core/journal/state.ts";
import type { Run } from "../../core/journal/view.ts";
import { standingOffer } from "../../runtime/policy/standing-offer.ts";
import type { FollowOptions } from "../../runtime/trees/trees.ts";
import { describeCall } from "./calls.ts";
import type { Editor, Project } from "./context.ts";
import type { Feed } from "./feed.ts";
import { approvalContent, type ApprovalWait, choicesFor } from "./permission.ts";
import { formOf, type QuestionWait } from "./question.ts";

/** Sets a run going, and resolves when it rests. */
export type Action = (follow: FollowOptions) => Promise<Run>;

/** What a session is made of. `id` is also its run's. */
export interface Parts {
  id: string;
  editor: Editor;
  project: Project;
  feed: Feed;
}

/**
 * Puts a wait to the user, and gives their decision. There is none if the editor cannot ask, dismisses the request or picks
 * what was not offered, or if `signal` aborts, which withdraws it.
 */
export async function ask(
  parts: Parts,
  wait: ApprovalWait | QuestionWait,
  signal: AbortSignal,
): Promise<Action | undefined> {
  const options = { cancellationSignal: signal, stopWaitingOnCancel: true };
  try {
    return await (wait.kind === "approval" ? askPermission(parts, wait, options) : askQuestion(parts, wait, options));
  } catch (error) {
    if (error instanceof RequestError || signal.aborted) return undefined;
    throw error;
  }
}

async function askPermission(
  { id, editor, project, feed }: Parts,
  wait: ApprovalWait,
  options: SendRequestOptions,
): Promise<Action | undefined> {
  const { runtime, workspace } = project;
  const { user: by } = editor;
  const toolCallId = await runtime.internals.read(id, ({ waits }) => known(waits, wait.id).call?.id ?? wait.id);
  const choices = choicesFor(wait, by, await standingOffer(runtime, id, wait));
  const call = { root: workspace, ...feed.narrator.call(toolCallId), tool: wait.tool, input: wait.input };
  const { outcome } = await editor.client.request(
    "session/request_permission",
    {
      sessionId: id,
      toolCall: { toolCallId, ...describeCall(call), status: "pending", content: approvalContent(wait, call, by) },
      options: choices.map(({ option }) => option),
    },
    options,
  );
  const chosen = outcome.outcome === "selected" && choices.find(({ option }) => option.optionId === outcome.optionId);
  if (!chosen) return undefined;
  const { approval } = chosen;
  return (follow) =>
    approval ? runtime.approve(wait.id, { ...follow, ...approval, by }) : runtime.deny(wait.id, { ...follow, by });
}

async function askQuestion(
  { id, editor, project: { runtime } }: Parts,
  wait: QuestionWait,
  options: SendRequestOptions,
): Promise<Action | undefined> {
  const form = editor.capabilities.elicitation?.form && formOf(wait);
  if (!form) return undefined;
  const { user: by } = editor;
  const response = await editor.client.request(
    "elicitation/create",
    { sessionId: id, mode: "form", message: wait.question, requestedSchema: form.schema },
    options,
  );
  if (CreateElicitationResponse.isAccept(response))
    return (follow) => runtime.answer(wait.id, form.answerOf(response.content ?? {}), { ...follow, by });
  return response.action === "decline" ? (follow) => runtime.deny(wait.id, { ...follow, by }) : undefined;
}
