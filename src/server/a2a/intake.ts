import { type Message, type Part, Role } from "@a2a-js/sdk";
import { ContentTypeNotSupportedError, RequestMalformedError } from "@a2a-js/sdk/errors";
import type { Host } from "../../core/host.ts";
import { digest, type Json } from "../../core/json.ts";
import type { Attachments } from "../../core/model.ts";
import { acceptJson, acceptMessage } from "../../runtime/inputs/accept.ts";
import { acceptAttachments, type Attachment } from "../../runtime/inputs/attachments.ts";
import { asAttachment, asText, SEE_ATTACHED, whyUnreadable } from "../files.ts";

/** A caller's message, checked and redacted. */
export interface Intake {
  id: string;
  taskId?: string;
  contextId?: string;
  /** All that can be said in text: text, data as JSON, text files, and the addresses of linked files. */
  text: string;
  attachments: Attachments;
  /** Its first data part. */
  data?: Json;
  digest: string;
}

const MAX_ID_LENGTH = 255;

export function takeIn(host: Host, message: Message | undefined): Intake {
  if (!message) throw new RequestMalformedError("`message` is missing.");
  const { messageId: id, taskId, contextId, role, parts } = message;
  if (!id) throw new RequestMalformedError("`message.messageId` is missing.");
  for (const [name, value] of Object.entries({ messageId: id, taskId, contextId })) checkId(`message.${name}`, value);
  if (role !== Role.ROLE_USER)
    throw new RequestMalformedError('`message.role` must be "ROLE_USER" in A2A 1.0, and "user" in 0.3.');
  if (parts.length === 0) throw new RequestMalformedError("`message.parts` cannot be empty.");
  if (host.secrets.foundIn([id, contextId])) throw new RequestMalformedError("An id of the message holds a secret.");

  const pieces = parts.map(read);
  const attachments = acceptAttachments(pieces.filter((piece) => typeof piece !== "string"));
  const words = pieces.filter((piece) => typeof piece === "string");
  const text = acceptMessage(host, words.length > 0 ? words.join("\n\n") : SEE_ATTACHED);
  const given = parts.find(({ content }) => content?.$case === "data")?.content;
  return {
    id,
    taskId: taskId || undefined,
    contextId: contextId || undefined,
    text,
    attachments,
    data: given && host.secrets.redactValue(acceptJson("A data part", given.value)),
    digest: digest([text, attachments]),
  };
}

export function checkId(name: string, id: unknown): void {
  if (typeof id !== "string" || id.length > MAX_ID_LENGTH || !id.isWellFormed())
    throw new RequestMalformedError(`\`${name}\` must be text of at most ${MAX_ID_LENGTH} characters.`);
}

function read({ content, mediaType, filename }: Part): string | Attachment {
  if (content?.value === undefined || (content.$case === "text" && typeof content.value !== "string"))
    throw new RequestMalformedError("A part needs `text`, `data`, `raw` or `url` in A2A 1.0, and its `kind` in 0.3.");
  if (content.$case === "text") return content.value;
  if (content.$case === "data") return JSON.stringify(content.value);
  const title = ["File", filename, mediaType && `(${mediaType})`].filter(Boolean).join(" ");
  // It is never fetched here. The agent's own tools may, under its policy.
  if (content.$case === "url") return `${title}: ${content.value}`;

  const attachment = asAttachment(content.value, mediaType, filename);
  if (attachment) return attachment;
  const text = asText(content.value);
  if (text === undefined) throw new ContentTypeNotSupportedError(whyUnreadable(mediaType));
  return `${title}:\n${text}`;
}
