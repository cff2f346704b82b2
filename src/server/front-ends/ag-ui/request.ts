import { z } from "zod";
import type { Json } from "../../../core/json.ts";
import { checked } from "../../problems.ts";
import { clientId, type Intake, type Piece, type Reply, trailing } from "../intake.ts";
import type { Transcript } from "../transcript.ts";

const entry = z.object({
  interruptId: z.string(),
  status: z.enum(["resolved", "cancelled"]),
  payload: z.custom<Json>().optional(),
});
const body = z.object({
  threadId: clientId,
  runId: clientId,
  messages: z.array(z.object({ id: clientId, role: z.string(), content: z.unknown().optional() })),
  resume: z.array(entry).nullish(),
});
const parts = z.array(
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("text"), text: z.string() }),
    z.object({
      type: z.enum(["image", "document", "audio", "video"]),
      source: z.object({ type: z.string(), value: z.string(), mimeType: z.string().optional() }),
      metadata: z.object({ filename: z.string() }).optional().catch(undefined),
    }),
  ]),
);
/** Strict, or an approval of edited arguments would be taken for one of the original. */
const decision = z.strictObject({ approved: z.boolean(), reason: z.string().optional() });

export const DECISION_SCHEMA = z.toJSONSchema(decision);

export function readRunInput(given: unknown): z.output<typeof body> {
  return checked("The body", body, given);
}

export function intakeOf({ messages, resume }: z.output<typeof body>, transcript: Transcript): Intake {
  const posted = trailing(messages).map(({ id, content }) => ({ id, read: () => piecesIn(content) }));
  return { posted, replies: (resume ?? []).map((each) => replyOf(each, transcript)) };
}

function replyOf({ interruptId: wait, status, payload }: z.output<typeof entry>, { waits }: Transcript): Reply {
  if (status === "cancelled") return { wait, approved: false };
  const kind = waits.get(wait)?.kind;
  if (payload === undefined || kind === undefined) return { wait };
  if (kind === "question") return { wait, value: payload };
  return { wait, ...checked("The `payload` for an approval", decision, payload) };
}

function piecesIn(content: unknown): Piece[] {
  if (typeof content === "string") return [content];
  return checked("The `content` of the message", parts, content).map((part) => {
    if (part.type === "text") return part.text;
    const { type, value, mimeType: mediaType } = part.source;
    const where = type === "data" ? { base64: value } : type === "url" && { url: value };
    return { ...where, mediaType, name: part.metadata?.filename };
  });
}
