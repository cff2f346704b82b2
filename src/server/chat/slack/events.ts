import { z } from "zod";
import type { Heard } from "../chat.ts";
import { DECISIONS } from "../service.ts";

const id = z.string().regex(/^[\w.]{1,64}$/);
const shared = z
  .object({ author_name: z.string(), title: z.string(), text: z.string(), from_url: z.string() })
  .partial();

/** Edits, deletions, joins and whatever a bot says do not fit it. */
const messageSchema = z.object({
  type: z.literal("event_callback"),
  event: z.object({
    type: z.enum(["message", "app_mention"]),
    subtype: z.enum(["file_share", "thread_broadcast"]).nullish(),
    bot_id: z.null().optional(),
    user: id,
    channel: id,
    channel_type: z.string().optional(),
    ts: id,
    thread_ts: id.optional(),
    text: z.string().default(""),
    attachments: z.array(shared).default([]),
    files: z.array(z.object({ name: z.string().nullish() })).default([]),
  }),
});

export const challengeSchema = z.object({ type: z.literal("url_verification"), challenge: z.string() });

export const pressSchema = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id }),
  channel: z.object({ id }),
  message: z.object({ thread_ts: id.optional() }).optional(),
  actions: z.tuple([z.object({ action_id: z.enum(DECISIONS), value: z.string() })]),
});

/** A person's message in an event. `isAddressed` says that it mentions the bot, or is a direct message. */
export function messageIn(body: unknown, self: string | undefined): (Heard & { isAddressed: boolean }) | undefined {
  const event = messageSchema.safeParse(body).data?.event;
  if (!event || event.user === self) return undefined;
  const { channel, ts, thread_ts = ts, attachments, files } = event;
  const mention = `<@${self}>`;
  const { own, quoted } = partQuotes(event.text.replaceAll(mention, ""));
  const payload = {
    ...(quoted !== "" && { quoted }),
    ...(attachments.length > 0 && { shared: attachments }),
    ...(files.length > 0 && { filesNotRead: files.map(({ name }) => name ?? "") }),
  };
  return {
    id: `${channel}:${ts}`,
    sender: event.user,
    key: `${channel}:${thread_ts}`,
    place: { channel, thread_ts },
    text: own,
    ...(Object.keys(payload).length > 0 && { payload }),
    isAddressed: event.type === "app_mention" || event.channel_type === "im" || event.text.includes(mention),
  };
}

/** `>` quotes a line, and `>>>` all that follows. */
function partQuotes(text: string): { own: string; quoted: string } {
  const [own, quoted]: [string[], string[]] = [[], []];
  let isRestQuoted = false;
  for (const line of text.split("\n").map(decoded)) {
    isRestQuoted ||= line.trimStart().startsWith(">>>");
    if (isRestQuoted || line.trimStart().startsWith(">")) quoted.push(line.replace(/^\s*>+ ?/, ""));
    else own.push(line);
  }
  return { own: own.join("\n").trim(), quoted: quoted.join("\n").trim() };
}

const decoded = (text: string) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
