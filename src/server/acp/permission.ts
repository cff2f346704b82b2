import type { PermissionOption, ToolCallContent } from "@agentclientprotocol/sdk";
import type { Wait } from "../../core/journal/view.ts";
import { clearable } from "../../display/clearable.ts";
import { escapeLine, showJson, splitHidden } from "../../display/escape.ts";
import { actorOf, factsOf, rowsOf, sheetIn } from "../../display/plan.ts";
import type { ApproveOptions } from "../../runtime/runtime.ts";
import { type Call, previewDiffs, textContent } from "./calls.ts";
import { code, fenced, paragraphs, prose } from "./markdown.ts";

export type ApprovalWait = Extract<Wait, { kind: "approval" }>;

/** One with no `approval` denies. */
export interface Choice {
  option: PermissionOption;
  approval?: ApproveOptions;
}

const MAX_CLEARABLE = 3;
/** What a choice allows is shown whole, so a longer one is not offered. */
const MAX_NAME_LENGTH = 300;

const mayApprove = ({ approvers }: ApprovalWait, user: string | undefined) => approvers?.includes(user ?? "") ?? true;

/** `reach` is what a standing approval would cover, where one is to be offered. */
export function choicesFor(wait: ApprovalWait, user: string | undefined, reach: string | undefined): Choice[] {
  const reject: Choice = { option: { optionId: "reject", name: "Reject", kind: "reject_once" } };
  if (!mayApprove(wait, user)) return [reject];
  const lasting = (optionId: string, name: string, approval: ApproveOptions): Choice[] =>
    name.length > MAX_NAME_LENGTH
      ? []
      : [{ option: { optionId, name: escapeLine(name), kind: "allow_always" }, approval }];
  return [
    { option: { optionId: "once", name: "Allow once", kind: "allow_once" }, approval: {} },
    ...(reach ? lasting("run", `Allow ${reach} in this session`, { for: "run" }) : []),
    ...(reach ? lasting("always", `Always allow ${reach} for the agent ${wait.origin.at(-1)}`, { for: "always" }) : []),
    ...clearable(wait)
      .slice(0, MAX_CLEARABLE)
      .flatMap((clear, index) =>
        lasting(`clear-${index}`, `Allow, and let this session send private data to ${clear}`, { clear }),
      ),
    reject,
  ];
}

/** All that a person needs to decide. Nothing in it is shortened. */
export function approvalContent(wait: ApprovalWait, asking: Call, user: string | undefined): ToolCallContent[] {
  const { tool, input, reason, preview, approvers = [], expiresAt, unsettled = [] } = wait;
  const diffs = previewDiffs(asking, preview);
  const sheet = sheetIn(tool, input);
  const steps =
    sheet &&
    rowsOf(sheet).map((row) => `- ${code(row.id)} ${prose(`${actorOf(row)}: ${factsOf(row, true).join(", ")}`)}`);
  const who = approvers.length > 0 ? `Only ${approvers.map(code).join(", ")}` : "Nobody";
  const text = paragraphs(
    prose(reason),
    !mayApprove(wait, user) && `**${who} may approve this.** It goes on when that is done, and you may reject it.`,
    expiresAt !== undefined && `It expires at ${expiresAt}.`,
    steps?.join("\n"),
    preview !== undefined &&
      diffs.length === 0 &&
      fenced(splitHidden(preview).join(""), preview.startsWith("--- ") ? "diff" : ""),
    fenced(showJson(input, 2), "json"),
    ...unsettled.flatMap((call) => [
      `**It may repeat this call of ${code(call.tool)}, whose outcome is unknown:**`,
      fenced(showJson(call.input, 2), "json"),
    ]),
  );
  return [...diffs, textContent(text)];
}
