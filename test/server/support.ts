import { onTestFinished } from "vitest";
import { createRuntime } from "../../src/index.ts";
import { createClient } from "../../src/server/client.ts";
import { createServer } from "../../src/server/index.ts";
import { open } from "../support/runs.ts";

/**
 * A real server on a free port of 127.0.0.1, stopped after the test. It serves `runtime`, or one made of `runtimeOptions`.
 * The other options are those of `createServer`.
 */
export async function startServer({ runtime: given, runtimeOptions, ...options } = {}) {
  const runtime = given ?? (await createRuntime({ store: ":memory:", ...runtimeOptions }));
  const logs = [];
  const log = (level, message, fields) => void logs.push({ level, message, ...fields });
  const server = createServer({ runtime, log, ...options, serve: { port: 0, graceMs: 0, ...options.serve } });
  onTestFinished(() => server.close());
  const { url } = await server.listen();

  /** A new key's token. Its role is `run` unless others are given. */
  const key = async (principal, ...roles) =>
    (await runtime.keys.create({ principal, roles: roles.length > 0 ? roles : ["run"] })).token;

  /** `request("POST /v1/runs", { token, body })`. A body that is not text is sent as JSON. */
  function request(line, { token, body, headers, ...init } = {}) {
    const [method, path] = line.split(" ");
    return fetch(url + path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { "content-type": "application/json" }),
        ...headers,
      },
      ...(body !== undefined && { body: typeof body === "string" ? body : JSON.stringify(body) }),
      ...init,
    });
  }

  /** The typed client, with a new key. */
  async function as(principal, ...roles) {
    const token = await key(principal, ...roles);
    return Object.assign(createClient({ url, token }), { token });
  }

  return { url, server, runtime, logs, key, request, as };
}

/** A server with one agent, `desk`, on a scripted model. The second argument is that of `open`. */
export async function serveDesk(script, agentOptions = {}, serverOptions = {}) {
  const { runtime, model } = await open(script, agentOptions);
  return { model, ...(await startServer({ runtime, ...serverOptions })) };
}
