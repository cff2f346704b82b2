import { isUtf8 } from "node:buffer";
import { type Message, type Part, Role } from "@a2a-js/sdk";
import { ContentTypeNotSupportedError, RequestMalformedError } from "@a2a-js/sdk/errors";
import { digest, type Json } from "../../core/json.ts";
import { type Attachments, IMAGE_TYPES } from "../../core/model.ts";
import type { Host } from "../../core/run/scope.ts";
import { shorten } from "../../core/text.ts";
import { acceptAttachments, type Attachment } from "../../runtime/inputs/attachments.ts";
import { acceptJson, acceptMessage } from "../../runtime/inputs/submit.ts";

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
const ATTACHED_TYPES = [...IMAGE_TYPES, "application/pdf"] as const;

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
  const text = acceptMessage(host, words.length > 0 ? words.join("\n\n") : "See the attached.");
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

  const attached = ATTACHED_TYPES.find((type) => type === mediaType);
  if (attached) return { mediaType: attached, data: content.value, ...(filename && { name: filename }) };
  // Text goes by too many media types to list, so its bytes decide.
  if (isUtf8(content.value) && !content.value.includes(0)) return `${title}:\n${content.value.toString()}`;
  throw new ContentTypeNotSupportedError(
    `A file of the type \`${shorten(mediaType, 80)}\` cannot be read. Send UTF-8 text, or one of ${ATTACHED_TYPES.join(", ")}.`,
  );
}
