import { FairleadError, messageOf } from "../core/errors.ts";
import { type Log, Refusal } from "./context.ts";

export function stoppingRefusal(): Refusal {
  const headers = { "retry-after": "1", connection: "close" };
  return new Refusal("unavailable", "The server is stopping. Try again: no run is lost.", headers);
}

export function outageRefusal(): Refusal {
  return new Refusal("unavailable", "The database is away. Try again: no run is lost.", { "retry-after": "1" });
}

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
