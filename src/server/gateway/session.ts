import type { Principal } from "../../core/journal/events.ts";
import type { Hub } from "./hub.ts";

/** One client: for a request over HTTP, and for the whole connection on stdio. */
export interface Session extends Hub {
  principal: Principal;
  /** The one MCP server whose tools, resources and prompts are served under their own names. */
  server?: string;
  workspace?: string;
  /** Throws a `Refusal` if the client may make no call just now. */
  admit?: () => void;
  /** The client may not be reading any more, though it has cancelled nothing. */
  mayHaveLeft?: () => boolean;
}

/** The name of the workspace that a principal's calls share. */
export function workspaceOf({ id }: Principal): string {
  return `principal-${id}`;
}
