import { isRecord } from "./json.ts";

/** A picture of what a call would act on. `data` is base64, and `target` is in the picture's pixels. */
export interface Screenshot {
  mediaType: "image/png" | "image/jpeg";
  data: string;
  target?: { x: number; y: number; width: number; height: number };
}

/** What an approver is shown beside a call's arguments. */
export type Preview = string | { text?: string; screenshot?: Screenshot };

const MAX_BYTES = 5_000_000;
/** How each kind of file begins, in base64. */
const SIGNATURES = { "image/png": "iVBORw0KGg", "image/jpeg": "/9j/" };

/** A copy with only the known fields, or else what is wrong with it. */
export function readScreenshot(given: unknown): Screenshot | string {
  if (!isRecord(given)) return "it must be an object with `mediaType` and `data`";
  const { mediaType, data, target } = given;
  if (mediaType !== "image/png" && mediaType !== "image/jpeg")
    return 'its `mediaType` must be "image/png" or "image/jpeg"';
  if (typeof data !== "string" || data.length % 4 !== 0 || /[^A-Za-z0-9+/=]|=[^=]|===/.test(data))
    return "its `data` must be base64, with no `data:` prefix and no line breaks";
  if (!data.startsWith(SIGNATURES[mediaType])) return `its \`data\` is not ${mediaType}`;
  const padding = data.endsWith("==") ? 2 : Number(data.endsWith("="));
  if ((data.length / 4) * 3 - padding > MAX_BYTES) return "it is over 5 MB. Crop it, or send a JPEG";
  if (target === undefined) return { mediaType, data };
  const { x, y, width, height } = isRecord(target) ? target : {};
  if (typeof x === "number" && typeof y === "number" && isLength(width) && isLength(height))
    return { mediaType, data, target: { x, y, width, height } };
  return "its `target` must have the numbers `x` and `y`, and a `width` and `height` of 0 or more";
}

function isLength(value: unknown): value is number {
  return typeof value === "number" && value >= 0;
}
