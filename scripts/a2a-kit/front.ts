import { getRequestListener } from "@hono/node-server";
import { listen, type Listening } from "../../src/server/listen.ts";

type Fetch = (request: Request) => Promise<Response>;

function serve(handle: Fetch): Promise<Listening> {
  const listener = getRequestListener(handle, { overrideGlobalObjects: false });
  return listen((request, response) => void listener(request, response), "127.0.0.1", 0);
}

/**
 * Stands between the kit and the server. It adds the bearer token, which the kit cannot send, and the version, which the
 * kit leaves off its request for the card. It makes each `messageId` unique, since the kit uses one for many messages.
 * And it points every push URL at the stub.
 */
export function startFront(token: string, stubUrl: string, next: Fetch): Promise<Listening> {
  let count = 0;
  return serve(async (request) => {
    const { url, method, signal } = request;
    const headers = new Headers(request.headers);
    headers.set("authorization", `Bearer ${token}`);
    if (method === "GET") headers.set("a2a-version", "1.0");
    headers.delete("content-length");
    const body = (await request.text())
      .replace(/("messageId": ?"[^"]+)"/g, (_, start: string) => `${start}#${++count}"`)
      .replace(/("url": ?")(https?:[^"]+)"/g, `$1${stubUrl}/$2"`);
    const response = await next(new Request(url, { method, headers, signal, ...(method === "POST" && { body }) }));
    if (!body.includes("PushNotificationConfig") || response.headers.get("content-type") === "text/event-stream")
      return response;
    return new Response((await response.text()).replaceAll(`${stubUrl}/`, ""), response);
  });
}

/** Takes notifications at `/ORIGINAL_URL`. It passes on those for the kit's own receiver, on loopback, and drops the rest. */
export function startPushStub(): Promise<Listening> {
  return serve(async (request) => {
    const original = new URL(new URL(request.url).pathname.slice(1));
    if (original.hostname !== "127.0.0.1") return new Response(null, { status: 204 });
    const { headers } = request;
    const { status } = await fetch(original, {
      method: "POST",
      headers,
      body: await request.text(),
      redirect: "manual",
    });
    return new Response(null, { status });
  });
}
