import { Hono } from "hono";
import { onTestFinished, vi } from "vitest";
import type { Role } from "../../src/core/records.ts";
import { createRuntime, type RuntimeOptions } from "../../src/index.ts";
import { type AuthOptions, createAuth } from "../../src/server/auth/index.ts";
import type { ServerEnv } from "../../src/server/identity.ts";

/** The middleware in front of a route that answers with the caller's identity. */
export async function guardedApp(options: Partial<AuthOptions> = {}, runtimeOptions: RuntimeOptions = {}) {
  const runtime = await createRuntime({ store: ":memory:", ...runtimeOptions });
  onTestFinished(() => runtime.close());
  const logs: object[] = [];
  const auth = createAuth(runtime, {
    publicUrl: (request) => new URL("/", request.url),
    log: (level, message, fields) => void logs.push({ level, message, ...fields }),
    ...options,
  });
  const app = new Hono<ServerEnv>()
    .use(auth.checkHost)
    .route("/", auth.routes)
    .use(auth.authenticate)
    .all("*", (c) => c.json(c.get("identity")));

  async function ask(
    token?: string,
    { path = "/v1/runs", method = "GET", host = "127.0.0.1:4747", headers = {} } = {},
  ) {
    const all = { host, ...(token && { authorization: `Bearer ${token}` }), ...headers };
    const response = await app.request(`http://${URL.parse(`http://${host}`)?.host ?? "localhost"}${path}`, {
      method,
      headers: all,
    });
    const body = JSON.parse((await response.text()) || "{}");
    return { status: response.status, headers: response.headers, body, message: body.error?.message };
  }
  const key = async (principal: string, roles: Role[] = ["run"]) =>
    (await runtime.keys.create({ principal, roles })).token;
  return { runtime, auth, logs, ask, key };
}

/** Moves the wall clock on, for the rest of the test. */
export function skip(ms: number): void {
  if (!vi.isFakeTimers()) {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
    onTestFinished(() => void vi.useRealTimers());
  }
  vi.setSystemTime(Date.now() + ms);
}
