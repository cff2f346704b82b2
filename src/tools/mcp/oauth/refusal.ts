import { causes, ToolError } from "../../../core/errors.ts";
import type { ServerAccess } from "./access.ts";

/** A request was not sent, or was turned away unread, for want of a token. The message has the cause and the fix. */
export class AccessRefusal extends ToolError {
  constructor(message: string, kind: "permission" | "transient" = "permission") {
    super(message, { kind });
  }
}

/** The SDK wraps some of what a `fetch` throws. */
export function accessRefusal(error: unknown): ToolError | undefined {
  return causes(error).find((cause) => cause instanceof AccessRefusal);
}

export function loginFailure(access: ServerAccess, error: unknown): ToolError {
  const cause = access.describe(accessRefusal(error) ?? error);
  return new ToolError(`Could not sign in to the MCP server \`${access.name}\`: ${cause}.`, { kind: "permission" });
}
