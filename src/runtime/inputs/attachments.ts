import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { type Attachments, type Document, type Image, IMAGE_TYPES } from "../../core/model.ts";

/** An image or a PDF for the model to see. Text `data` is base64. */
export interface Attachment {
  mediaType: Image["mediaType"] | Document["mediaType"];
  data: string | Uint8Array;
  name?: string;
}

export const ATTACHMENT_TYPES = [...IMAGE_TYPES, "application/pdf"] as const;

const MAX_COUNT = 20;
/** In base64. Providers refuse a request that is much larger. */
const MAX_LENGTH = 20_000_000;

export function acceptAttachments(given: readonly Attachment[] = []): Attachments {
  if (!Array.isArray(given) || given.length > MAX_COUNT)
    throw new FairleadError("usage", `\`attachments\` must be a list of at most ${MAX_COUNT}.`);
  const images: Image[] = [];
  const files: Document[] = [];
  let length = 0;
  for (const attachment of given as readonly Attachment[]) {
    rejectUnknownOptions("An attachment", attachment, ["mediaType", "data", "name"]);
    const { mediaType, name = "document.pdf" } = attachment;
    const data = base64Of(attachment.data);
    if ((length += data.length) > MAX_LENGTH)
      throw new FairleadError("usage", "The attachments are over the limit of 15 MB together.");
    if (mediaType === "application/pdf") files.push({ mediaType, data, name: name.toWellFormed() });
    else if (IMAGE_TYPES.includes(mediaType)) images.push({ mediaType, data });
    else {
      const known = ATTACHMENT_TYPES.join(", ");
      throw new FairleadError(
        "usage",
        `An attachment's \`mediaType\` must be one of ${known}. Put text in the message.`,
      );
    }
  }
  return { ...(images.length > 0 && { images }), ...(files.length > 0 && { files }) };
}

function base64Of(data: unknown): string {
  if (data instanceof Uint8Array && data.length > 0) return Buffer.from(data).toString("base64");
  if (typeof data === "string" && data !== "" && !/[^A-Za-z\d+/=]/.test(data)) return data;
  throw new FairleadError("usage", "An attachment's `data` must be bytes, or base64 with no `data:` in front.");
}
