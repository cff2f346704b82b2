import { z } from "zod";
import type { Heard } from "../chat.ts";
import { type Decision, DECISIONS } from "../service.ts";

const person = z.object({ id: z.int(), is_bot: z.literal(false) });
const entities = z.array(z.object({ type: z.string(), offset: z.int().min(0), length: z.int().min(0) })).optional();
const words = { text: z.string().optional(), caption: z.string().optional() };
const present = z.unknown().optional();
const FILES = ["photo", "document", "video", "audio", "voice", "video_note"] as const;

/** Edits do not fit it, nor what a bot, a channel or an anonymous admin says. */
const messageSchema = z.object({
  message: z.looseObject({
    message_id: z.int(),
    from: person,
    sender_chat: z.never().optional(),
    chat: z.object({ id: z.int() }),
    message_thread_id: z.int().optional(),
    is_topic_message: z.boolean().optional(),
    ...words,
    entities,
    caption_entities: entities,
    forward_origin: present,
    via_bot: present,
    quote: z.object({ text: z.string() }).optional(),
    reply_to_message: z.object({ from: z.object({ id: z.int() }).optional(), ...words }).optional(),
  }),
});

const pressSchema = z.object({ callback_query: z.object({ id: z.string(), from: person, data: z.string() }) });

export function pressIn(update: unknown): { id: string; user: string; wait: string; decision: Decision } | undefined {
  const query = pressSchema.safeParse(update).data?.callback_query;
  const [word, wait = ""] = query?.data.split(" ") ?? [];
  const decision = DECISIONS.find((each) => each === word);
  return query && decision && { id: query.id, user: String(query.from.id), wait, decision };
}

/** A person's message in an update. Its `key` is that of its chat or topic, and `number` is its place there. */
export function messageIn(update: unknown, bot: string): (Heard & { number: number }) | undefined {
  const message = messageSchema.safeParse(update).data?.message;
  if (!message) return undefined;
  const { chat, message_id: number, reply_to_message: earlier } = message;
  const text = message.text ?? message.caption ?? "";
  const files = FILES.filter((kind) => message[kind] !== undefined);
  if (text.trim() === "" && files.length === 0) return undefined;

  const isForwarded = message.forward_origin !== undefined || message.via_bot !== undefined;
  const { own, quoted } = partQuotes(isForwarded ? "" : text, message.entities ?? message.caption_entities);
  // The run already has what the bot itself said.
  const repliesTo = String(earlier?.from?.id) !== bot && (message.quote?.text ?? earlier?.text ?? earlier?.caption);
  const payload = {
    ...(isForwarded && { forwarded: text }),
    ...(quoted !== "" && { quoted }),
    ...(repliesTo && { repliesTo }),
    ...(files.length > 0 && { filesNotRead: files }),
  };
  // Outside a forum, a mere reply has a `message_thread_id` too.
  const topic = message.is_topic_message ? message.message_thread_id : undefined;
  return {
    id: `${bot}:${chat.id}:${number}`,
    number,
    sender: String(message.from.id),
    key: `${bot}:${chat.id}:${topic ?? 0}`,
    place: { chat_id: chat.id, ...(topic !== undefined && { message_thread_id: topic }) },
    text: own,
    ...(Object.keys(payload).length > 0 && { payload }),
  };
}

function partQuotes(text: string, all: z.output<typeof entities> = []): { own: string; quoted: string } {
  const quotes = all.filter(({ type }) => type.endsWith("blockquote")).toSorted((a, b) => a.offset - b.offset);
  let [own, end] = ["", 0];
  for (const { offset, length } of quotes) {
    own += text.slice(end, offset);
    end = Math.max(end, offset + length);
  }
  const quoted = quotes.map(({ offset, length }) => text.slice(offset, offset + length));
  return { own: (own + text.slice(end)).trim(), quoted: quoted.join("\n").trim() };
}
