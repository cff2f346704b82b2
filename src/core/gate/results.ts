import { messageOf } from "../errors.ts";
import type { Outcome } from "../journal/events.ts";
import { outcomeText } from "../journal/history.ts";
import type { Attachments } from "../model.ts";
import type { Secrets } from "../secrets.ts";
import { plural } from "../text.ts";
import { ToolResult } from "../tool-result.ts";

export type Success = Extract<Outcome, { status: "ok" }>;

const MAX_STORED_LENGTH = 50_000_000;
const MAX_ATTACHMENTS = 8;
const MAX_ATTACHMENT_LENGTH = 5_000_000;

/** What a tool returned, as redacted JSON. The call succeeded even if its result cannot be kept. */
export function toSuccess(returned: unknown, secrets: Secrets): Success {
  try {
    const success: Success =
      returned instanceof ToolResult
        ? {
            status: "ok",
            output: secrets.redactValue(returned.output),
            text: secrets.redact(returned.text),
            ...attachmentsOf(returned, secrets),
            ...(returned.native !== undefined && { native: secrets.redactValue(returned.native) }),
          }
        : { status: "ok", output: secrets.redactValue(returned) };
    const { native } = success;
    if (outcomeText(success).length + (native ? JSON.stringify(native).length : 0) <= MAX_STORED_LENGTH) return success;
    throw new RangeError(`it is over the limit of ${plural(MAX_STORED_LENGTH, "character")}`);
  } catch (error) {
    const text = secrets.redact(`The call succeeded, but its result could not be kept: ${messageOf(error)}.`);
    return { status: "ok", output: null, text, warnings: [text] };
  }
}

function attachmentsOf({ images, files }: ToolResult, secrets: Secrets): Attachments {
  const all = [...images, ...files];
  if (all.length > MAX_ATTACHMENTS || all.some(({ data }) => data.length > MAX_ATTACHMENT_LENGTH)) {
    throw new RangeError(`it is over the limit of ${MAX_ATTACHMENTS} images and files, each of 5 MB in base64`);
  }
  return {
    ...(images.length > 0 && { images: images.map(({ mediaType, data }) => ({ mediaType, data })) }),
    ...(files.length > 0 && {
      files: files.map(({ mediaType, name, data }) => ({ mediaType, name: secrets.redact(name), data })),
    }),
  };
}
