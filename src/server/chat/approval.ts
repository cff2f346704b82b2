import type { WaitRequest } from "../../core/journal/events.ts";
import { isOpen, type WaitState } from "../../core/journal/state.ts";
import { shorten } from "../../core/text.ts";
import { escapeLine, escapeText, showJson } from "../../display/escape.ts";
import { type Decision, heading, type Message, type Paragraph, prose, verbatim } from "./service.ts";

type Approval = Extract<WaitRequest, { kind: "approval" }>;

/** Kept for all of a message but its arguments and its preview. */
const FRAME_LENGTH = 1400;
const MIN_PREVIEW_LENGTH = 200;

export interface Setting {
  maxLength: number;
  hasApprovers: boolean;
  /** The wait's page in the console. */
  url: string;
}

/** The arguments as a message shows them: indented if there is room. */
export function argumentsOf({ input }: Approval, maxLength: number): { text: string; isCut: boolean } {
  const room = maxLength - FRAME_LENGTH - MIN_PREVIEW_LENGTH;
  const indented = showJson(input, 2);
  const text = indented.length <= room ? indented : showJson(input);
  return { text: shorten(text, room), isCut: text.length > room };
}

/** What became of a wait that is over. */
export function verdictOf({ answer, answeredBy }: WaitState): string {
  if (!answer) return "withdrawn";
  const edit = answer.decision === "approved" && answer.input !== undefined ? " with other arguments" : "";
  return `${answer.decision}${edit}${answeredBy ? ` by ${shorten(escapeLine(answeredBy), 80)}` : ""}`;
}

/** One message, with buttons while the wait is open. What cannot be shown whole cannot be approved from it. */
export function approvalMessage(
  wait: WaitState,
  request: Approval,
  { maxLength, hasApprovers, url }: Setting,
): Message {
  const input = argumentsOf(request, maxLength);
  const preview = escapeText(request.preview ?? "").trim();
  const previewRoom = maxLength - FRAME_LENGTH - input.text.length;
  const reason = escapeLine(request.reason).trim();
  const isPending = isOpen(wait);
  const remark = [
    input.isCut && `The arguments are cut${isPending ? ", so this cannot be approved here" : ""}.`,
    preview.length > previewRoom && "The preview is cut.",
    reason.length > 500 && "The reason is cut.",
    request.screenshot && "There is a screenshot.",
    isPending && !hasApprovers && "This chat has no approvers.",
  ].filter(Boolean);
  const section = (title: string, text: string): Paragraph[] => (text ? [heading(title), verbatim(text)] : []);
  const decisions: Decision[] = input.isCut ? ["deny"] : ["approve", "deny"];
  return {
    paragraphs: [
      heading(isPending ? "Approval needed" : `This call was ${verdictOf(wait)}`),
      verbatim(shorten(escapeLine(request.tool), 200)),
      ...section("Arguments", input.text),
      ...section("Reason", shorten(reason, 500)),
      ...section("Preview", shorten(preview, previewRoom)),
      ...(remark.length > 0
        ? [prose(`${remark.join(" ")} See the console:`), { style: "link", text: shorten(url, 250) } as const]
        : []),
    ],
    ...(isPending && hasApprovers && { buttons: decisions.map((decision) => ({ wait: wait.id, decision })) }),
  };
}
