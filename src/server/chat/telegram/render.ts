import type { InlineKeyboardMarkup, MessageEntity } from "grammy/types";
import { BUTTON_LABELS, type Message, type Paragraph } from "../service.ts";

/** Telegram drops the entities after the hundredth. */
const MAX_CODE_SPANS = 80;
/** What Telegram would by itself turn into a mention, or into a command that a tap sends. In code it does not. */
const LIVE = /(?<!\w)@\w+|(?<![\w/<>])\/\w+(?![\w/])(?:@\w+)?/g;

/** With no `parse_mode` the text has no markup, and all formatting is in our entities. */
export function render({ paragraphs, buttons = [] }: Message) {
  let text = "";
  const entities: MessageEntity[] = [];
  for (const paragraph of paragraphs) {
    if (text !== "") text += "\n";
    const start = text.length;
    entities.push(...entitiesOf(paragraph).map((entity) => ({ ...entity, offset: start + entity.offset })));
    text += paragraph.text;
  }
  const row = buttons.map(({ wait, decision }) => ({
    text: BUTTON_LABELS[decision],
    callback_data: `${decision} ${wait}`,
  }));
  const reply_markup: InlineKeyboardMarkup | undefined = row.length > 0 ? { inline_keyboard: [row] } : undefined;
  return { text, entities, reply_markup, link_preview_options: { is_disabled: true } };
}

function entitiesOf({ style, text }: Paragraph): MessageEntity[] {
  const whole = { offset: 0, length: text.length };
  const spans = [...text.matchAll(LIVE)].map(
    ({ index, 0: { length } }) => ({ type: "code", offset: index, length }) as const,
  );
  if (style === "verbatim" || spans.length > MAX_CODE_SPANS) return [{ type: "pre", ...whole }];
  return style === "heading" && spans.length === 0 ? [{ type: "bold", ...whole }] : spans;
}
