import { z } from "zod";
import { FairleadError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { Json } from "../../core/json.ts";
import { acceptMessage } from "../../runtime/inputs/accept.ts";
import { acceptAttachments, type Attachment } from "../../runtime/inputs/attachments.ts";
import { asAttachment, asText, SEE_ATTACHED, whyUnreadable } from "../files.ts";
import { Refusal } from "../refusal.ts";
import type { Said } from "./parts.ts";
import { digestOf, type Transcript } from "./transcript.ts";

/** A user's message in a posted history. It is read only if it may be new. */
export interface Posted {
  id: string;
  read(): Piece[];
}

/** Text, or a file. One with no `url` or `base64` is held somewhere that we cannot reach. */
export type Piece = string | { url?: string; base64?: string; mediaType?: string; name?: string };

/** Without `approved` or `value` it decides nothing. */
export interface Reply {
  wait: string;
  approved?: boolean;
  reason?: string;
  value?: Json;
}

/** All that is taken from a request. */
export interface Intake {
  /** The user's messages at the end of the history, oldest first. */
  posted: Posted[];
  replies: Reply[];
  /** The client wants the last message answered again. */
  isRetry?: boolean;
}

const MAX_NEW_MESSAGES = 20;

export const clientId = z
  .string()
  .min(1)
  .max(255)
  .refine((id) => id.isWellFormed(), "It must be well-formed Unicode");

/** The user's messages since the agent last spoke. */
export function trailing<Message extends { role: string }>(messages: Message[]): Message[] {
  const start = messages.findLastIndex(({ role }) => role === "assistant" || role === "tool") + 1;
  return messages.slice(start).filter(({ role }) => role === "user");
}

/** Those of the posted messages that come after all that the thread has, checked and redacted. */
export function unseen(host: Host, { turns }: Transcript, posted: Posted[]): Said[] {
  const newest = posted.at(-1);
  if (!newest) return [];
  const said = accept(host, newest);
  const known = new Map(turns.map((turn) => [turn.said.id, turn.said]));
  const earlier = known.get(said.id);
  if (earlier && said.digest !== earlier.digest && said.digest !== digestOf(earlier.text, earlier))
    throw new Refusal("conflict", "A message cannot be edited once it is sent. Send a new one, or start a new thread.");
  if (earlier) return [];

  const before = posted.slice(posted.findLastIndex(({ id }) => known.has(id)) + 1, -1);
  if (before.length >= MAX_NEW_MESSAGES)
    throw new Refusal("too_large", `A request can bring at most ${MAX_NEW_MESSAGES} new messages.`);
  const all = [...before.flatMap((message) => unlessRefused(host, message)), said];
  return all.filter(({ id }, index) => index === all.findLastIndex((other) => other.id === id));
}

/** A client keeps a message that was refused, and that must not block the ones after it. */
function unlessRefused(host: Host, message: Posted): Said[] {
  try {
    return [accept(host, message)];
  } catch (error) {
    if (error instanceof Refusal || error instanceof FairleadError) return [];
    throw error;
  }
}

function accept(host: Host, message: Posted): Said {
  const { id } = message;
  if (host.secrets.foundIn(id)) throw new Refusal("usage", "The id of the message holds a secret.");
  const pieces = message.read().map(contentOf);
  const attached = pieces.filter((piece) => typeof piece !== "string");
  const words = pieces.filter((piece) => typeof piece === "string").filter((piece) => piece.trim() !== "");
  const text = acceptMessage(host, words.join("\n\n") || (attached.length > 0 ? SEE_ATTACHED : ""));
  const attachments = acceptAttachments(attached);
  return { id, text, ...attachments, digest: digestOf(text, attachments) };
}

function contentOf(piece: Piece): string | Attachment {
  if (typeof piece === "string") return piece;
  const { url = "", mediaType = "", name } = piece;
  const title = name ? `File ${name}` : "File";
  // It is never fetched here. The agent's own tools may, under its policy.
  if (/^https?:/i.test(url)) return `${title}: ${url}`;
  const data = piece.base64 ?? /^data:[^,]*;base64,(.*)$/s.exec(url)?.[1];
  if (data === undefined) throw new Refusal("usage", "A file must be sent as base64 data, or as an http(s) URL.");

  const attachment = asAttachment(data, mediaType, name);
  if (attachment) return attachment;
  const text = asText(Buffer.from(data, "base64"));
  if (text === undefined) throw new Refusal("usage", whyUnreadable(mediaType));
  return `${title}:\n${text}`;
}
