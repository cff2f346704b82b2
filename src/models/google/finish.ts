import type { ModelReply } from "../../core/model.ts";

const CUT_OFF = /^(MAX_TOKENS|CONTINUATION|TOO_MANY_TOOL_CALLS)$/;
const BLOCKED = /SAFETY|RECITATION|PROHIBITED_CONTENT|^(BLOCKLIST|SPII|LANGUAGE|ESCALATION|MODEL_ARMOR|PUP_)/;

/** `undefined` where the model broke down, so that what it wrote is no reply. */
export function geminiFinish(reason: string): ModelReply["finish"] | undefined {
  if (reason === "STOP") return "stop";
  if (CUT_OFF.test(reason)) return "length";
  return BLOCKED.test(reason) ? "refusal" : undefined;
}
