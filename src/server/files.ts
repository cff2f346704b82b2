// How every protocol takes a file that comes with a message.
import { isUtf8 } from "node:buffer";
import { shorten } from "../core/text.ts";
import { type Attachment, ATTACHMENT_TYPES } from "../runtime/inputs/attachments.ts";

/** The text of a message that has only attachments. */
export const SEE_ATTACHED = "See the attached.";

/** Nothing, unless it is an image or a PDF. */
export function asAttachment(data: Attachment["data"], type: string, name?: string): Attachment | undefined {
  const mediaType = ATTACHMENT_TYPES.find((each) => each === type);
  return mediaType && { mediaType, data, ...(name && { name }) };
}

/** Text goes by too many media types to list, so its bytes decide. */
export function asText(bytes: Buffer): string | undefined {
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

/** Why a file that is neither is refused. */
export function whyUnreadable(type: string): string {
  const fix = `Send UTF-8 text, or one of ${ATTACHMENT_TYPES.join(", ")}.`;
  return `A file of the type \`${shorten(type || "unknown", 80)}\` cannot be read. ${fix}`;
}
