import { FairleadError, messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { Refusal } from "./refusal.ts";

/** The reply to anything that a route throws. What is not the caller's fault is told only to the log. */
export function responseTo(error: unknown, log: Log, mask: (text: string) => string): Response {
  if (error instanceof Refusal) return error.toResponse();
  if (error instanceof FairleadError && error.code !== "store")
    return new Refusal(error.code, mask(error.message)).toResponse();
  log("error", "request failed", { error: messageOf(error) });
  if (error instanceof FairleadError)
    return new Refusal("unavailable", "The store cannot be used. The server's log says why.").toResponse();
  const message = "The server failed. Its log says why.";
  return Response.json({ error: { code: "internal", message } }, { status: 500 });
}
