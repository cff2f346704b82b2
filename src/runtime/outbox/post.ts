import { messageOf } from "../../core/errors.ts";
import { endpointOf } from "../../sandbox/egress/hosts.ts";
import type { EgressPolicy, Verdict } from "../../sandbox/egress/policy.ts";
import { dial, send } from "../../sandbox/egress/upstream.ts";

export interface Post {
  url: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  body: string;
}

/** What the policy makes of a URL. Nothing if it is not plain HTTP or HTTPS. */
export async function judgeUrl(policy: EgressPolicy, text: string): Promise<Verdict | undefined> {
  const url = URL.parse(text);
  const endpoint = url && url.username === "" && url.password === "" ? endpointOf(url) : undefined;
  return endpoint && policy.decide(endpoint, url?.protocol === "https:" ? "https" : "http");
}

/**
 * Posts to the addresses that the policy allows now, and follows no redirect. Anything but a 2xx throws, with an error
 * that names only the host: a path may hold a token.
 */
export async function post(policy: EgressPolicy, { url, headers, body }: Post, signal: AbortSignal): Promise<void> {
  const { host, pathname, search } = new URL(url);
  const verdict = await Promise.race([judgeUrl(policy, url), whenAborted(signal)]);
  signal.throwIfAborted();
  if (verdict?.status === "unresolved") throw new Error(verdict.message);
  if (verdict?.status !== "allowed") throw new Error(`${host} is not an allowed host, or has no public address.`);

  const socket = dial(verdict.route).on("error", () => {});
  try {
    const request = send(socket, verdict.route, {
      method: "POST",
      path: pathname + search,
      headers: { ...headers, "content-length": Buffer.byteLength(body) },
    });
    request.body.end(body);
    const response = await Promise.race([request.response, whenAborted(signal)]);
    if (!response) throw new Error("it did not answer in time");
    const { statusCode = 0 } = response.on("error", () => {});
    if (statusCode >= 300)
      throw new Error(`it answered ${statusCode}${statusCode < 400 ? ", and redirects are not followed" : ""}`);
  } catch (error) {
    // oxlint-disable-next-line preserve-caught-error -- its text is quoted
    throw new Error(`The post to ${host} failed: ${messageOf(error)}.`);
  } finally {
    socket.destroy();
  }
}

function whenAborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) =>
    signal.aborted ? resolve(undefined) : signal.addEventListener("abort", () => resolve(undefined), { once: true }),
  );
}
