import { causes, type ErrorKind, messageOf, ToolError } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import { isRecord } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { titleOf } from "./options.ts";

const MAX_LENGTH = 2000;

/** The JSON-RPC codes with which a request is turned away before any work. */
const REFUSALS = new Map<unknown, ErrorKind>([
  [-32700, "contract"], // Not JSON
  [-32600, "contract"], // Not a request
  [-32601, "contract"], // No such method
  [-32602, "input"], // Invalid parameters
  [-32001, "logic"], // No such task
  [-32002, "logic"], // The task cannot be cancelled
  [-32003, "contract"], // No push notifications
  [-32005, "input"], // A content type that it does not take
  [-32008, "contract"], // It requires an extension
  [-32009, "contract"], // Not its version
]);
const INTERNAL_ERROR = -32603;

/** What a failed request says about whether it had an effect. An error inside a stream is never a refusal. */
export function explain(error: unknown, clean: (text: string) => string): ToolError {
  const message = shorten(clean(messageOf(error)), MAX_LENGTH);
  const own = causes(error).find((cause) => cause instanceof ToolError);
  if (own) return new ToolError(message, { kind: own.kind, uncertain: own.uncertain, retryAfterMs: own.retryAfterMs });
  const code = isRecord(error) ? error.envelopeCode : undefined;
  const refusal = REFUSALS.get(code);
  if (refusal) return new ToolError(message, { kind: refusal });
  const mayPass = code === INTERNAL_ERROR || classify(error, Date.now()).kind === "transient";
  return new ToolError(message, { kind: mayPass ? "transient" : "contract", uncertain: true });
}

export function unavailable(name: string, error: unknown): string {
  return `${titleOf(name)} is unavailable. ${messageOf(error)}`;
}
