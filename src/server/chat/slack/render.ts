import type { ActionsBlock, KnownBlock, RichTextBlockElement } from "@slack/types";
import { shorten } from "../../../core/text.ts";
import { BUTTON_LABELS, type Message, type Paragraph } from "../service.ts";

const NOTIFICATION_LENGTH = 300;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@\u2060" };

/** Slack parses nothing in the text elements of rich text: a mention or a link would be an element of its own. */
export function render({ paragraphs, buttons }: Message) {
  const blocks: KnownBlock[] = [{ type: "rich_text", elements: paragraphs.map(elementOf) }];
  if (buttons) blocks.push({ type: "actions", elements: buttons.map(buttonOf) });
  // This is what a notification shows, and Slack does parse it.
  const text = shorten(paragraphs[0]?.text ?? "", NOTIFICATION_LENGTH).replace(
    /[&<>@]/g,
    (each) => ENTITIES[each] ?? "",
  );
  return { blocks, text, parse: "none", link_names: false } as const;
}

function elementOf({ style, text }: Paragraph): RichTextBlockElement {
  if (style === "verbatim") return { type: "rich_text_preformatted", elements: [{ type: "text", text }] };
  if (style === "link" && URL.canParse(text))
    return { type: "rich_text_section", elements: [{ type: "link", url: text }] };
  return {
    type: "rich_text_section",
    elements: [{ type: "text", text, ...(style === "heading" && { style: { bold: true } }) }],
  };
}

function buttonOf({ wait, decision }: NonNullable<Message["buttons"]>[number]): ActionsBlock["elements"][number] {
  return {
    type: "button",
    action_id: decision,
    value: wait,
    text: { type: "plain_text", text: BUTTON_LABELS[decision] },
    style: decision === "approve" ? "primary" : "danger",
  };
}
