import type { IncomingMessage } from "node:http";
import { addAbortSignal } from "node:stream";
import { messageOf, ToolError } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { endpointOf } from "../../sandbox/egress/hosts.ts";
import type { EgressPolicy, Route } from "../../sandbox/egress/policy.ts";
import { dial, send } from "../../sandbox/egress/upstream.ts";
import { readPage } from "./page.ts";
import type { HostLimiter } from "./rate-limit.ts";

const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const HEADERS = {
  accept: "text/markdown, text/html;q=0.9, text/*;q=0.8, application/json;q=0.8, */*;q=0.1",
  "accept-encoding": "gzip, deflate, br",
  "user-agent": "fairlead",
};

/** Follows redirects. Each hop is decided and journaled before it is made. */
export async function fetchPage(
  address: string,
  policy: EgressPolicy,
  limiter: HostLimiter,
  context: ToolContext,
): Promise<string> {
  const { signal } = context;
  let url = URL.parse(address);
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const wanted = url && endpointOf(url);
    if (!url || !wanted) {
      throw hop === 0
        ? new ToolError("`url` must be a whole http:// or https:// URL.", { kind: "input" })
        : new ToolError(`${address} redirects to something that is not an http:// or https:// URL.`);
    }
    url.username = url.password = "";
    const verdict = await policy.decide(wanted, url.protocol === "https:" ? "https" : "http");
    await context.record({ type: "egress", ...verdict.decision });
    if (verdict.status !== "allowed") {
      const lead = hop === 0 ? "" : `The page redirects to ${url.href}, but `;
      throw new ToolError(lead + verdict.message, { kind: verdict.status === "refused" ? "permission" : "transient" });
    }
    await limiter.take(wanted.host, signal);
    const answer = await get(url, verdict.route, signal);
    if ("page" in answer) return answer.page;
    url = URL.parse(answer.location, url.href);
  }
  throw new ToolError(`${address} redirects more than ${MAX_REDIRECTS} times. It may need cookies or a login.`);
}

async function get(url: URL, route: Route, signal: AbortSignal): Promise<{ page: string } | { location: string }> {
  const socket = addAbortSignal(signal, dial(route)).on("error", () => {});
  try {
    const { body, response } = send(socket, route, {
      method: "GET",
      path: url.pathname + url.search,
      headers: HEADERS,
    });
    body.end();
    const reply = await response;
    const location = redirectOf(reply);
    return location === undefined ? { page: await readPage(url, reply, signal) } : { location };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ToolError) throw error;
    // When every address fails, the reasons are inside.
    const cause: unknown = error instanceof AggregateError ? error.errors[0] : error;
    const { kind } = classify(cause, Date.now());
    throw new ToolError(`${url.href} could not be fetched: ${messageOf(cause)}`, { kind });
  } finally {
    socket.destroy();
  }
}

function redirectOf({ statusCode = 0, headers: { location } }: IncomingMessage): string | undefined {
  // Node reads header bytes as Latin-1, and servers send UTF-8.
  return REDIRECTS.has(statusCode) && location ? Buffer.from(location, "latin1").toString() : undefined;
}
