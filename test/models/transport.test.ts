import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { loadModel } from "../../src/models/providers.ts";
import { readText } from "../../src/models/response-body.ts";
import { createTransport } from "../../src/models/transport.ts";
import { ADAPTERS, ask, failureOf, HELLO, modelOn } from "./harness.ts";

const REPLY = 'data: {"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n';

const FIRST_TEXT = {
  anthropic: { type: "content_block_start", content_block: { text: "a" } },
  "openai-chat": { choices: [{ delta: { content: "a" } }] },
  "openai-responses": { type: "response.output_text.delta", output_index: 0, delta: "a" },
  google: { candidates: [{ content: { parts: [{ text: "a" }] } }] },
};

async function serve(listener: RequestListener) {
  const server = createServer({ keepAliveTimeout: 120_000 }, listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { server, baseUrl, provider: { baseUrl } };
}

test.each([
  ["llama.cpp", 0],
  ["another", 1],
])("%s server, which drops each connection after one stream, loses %i of five requests", async (name, lost) => {
  const used = new WeakSet<object>();
  const server = await serve((request, response) => {
    if (used.has(request.socket)) return void request.socket.destroy();
    used.add(request.socket);
    response.writeHead(200, { server: name }).end(REPLY);
  });
  const model = await modelOn(server);
  const failures: unknown[] = [];
  for (let count = 0; count < 5; count++) await ask(model).catch((error: unknown) => failures.push(error));
  expect(failures).toHaveLength(lost);
});

test("a 404 from a base URL with no path suggests /v1", async () => {
  const server = await serve((_, response) => response.writeHead(404).end());
  expect((await failureOf(await modelOn(server))).message).toContain("usually ends in /v1");
});

describe.each(ADAPTERS)("$api", ({ api, start }) => {
  test.each(["before", "after"])("an abort %s the headers closes the connection", async (when) => {
    const controller = new AbortController();
    const closed = Promise.withResolvers<void>();
    const server = await serve((_, response) => {
      response.on("close", closed.resolve);
      if (when === "before") return controller.abort();
      response.write(`data: ${JSON.stringify(FIRST_TEXT[api])}\n\n`);
    });
    const model = await modelOn(server, { api });
    const read = async () => {
      for await (const _ of model.stream(HELLO, controller.signal)) controller.abort();
    };
    await expect(read()).rejects.toMatchObject({ name: "ModelError", unbilled: false });
    await closed.promise;
  });

  test("a connection lost after the request was sent is one attempt, which may have been billed", async () => {
    let received = 0;
    const server = await serve((request) => request.resume().on("end", () => (received++, request.socket.destroy())));
    expect(await failureOf(await modelOn(server, { api }))).toMatchObject({ transient: true, unbilled: false });
    expect(received).toBe(1);
  });

  test("nothing from the environment goes to a provider of the user's own", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "PROFILE", "WORKSPACE_ID"]) {
      for (const vendor of ["OPENAI", "ANTHROPIC"]) vi.stubEnv(`${vendor}_${name}`, "ambient");
    }
    for (const vendor of ["OPENAI", "ANTHROPIC"]) vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, "x-team: ambient");
    await using fake = await start(["ok"]);
    await ask(await loadModel("own/x", { own: { api, baseUrl: fake.url, headers: { "X-Mine": "1" } } }, process.env));
    const { headers } = fake.requests[0]!;
    expect(JSON.stringify(headers)).not.toMatch(/ambient|authorization|api-key|stainless/);
    expect(headers["x-mine"]).toBe("1");
    expect(process.env.OPENAI_CUSTOM_HEADERS).toBe("x-team: ambient");
  });

  test("a password and a query in the URL are sent, but not journaled", async () => {
    await using fake = await start(["ok"]);
    const model = await modelOn(fake, { baseUrl: `${fake.url.replace("//", "//me:p%40ss@")}/?token=hidden` });
    await ask(model);
    expect(fake.requests[0]).toMatchObject({
      path: expect.stringMatching(/[?&]token=hidden(&|$)/),
      headers: { authorization: `Basic ${btoa("me:p@ss")}` },
    });
    expect(JSON.stringify(model.settings)).not.toMatch(/me:|hidden|not-a-real-key/);
  });
});

test("one connection serves request after request", async () => {
  const sockets = new Set();
  const model = await modelOn(await serve((request, response) => (sockets.add(request.socket), response.end(REPLY))));
  for (let step = 0; step < 5; step++) {
    await ask(model);
    await new Promise(setImmediate);
  }
  expect(sockets.size).toBe(1);
});

test("the last event ends the reply, though the server holds the response open", async () => {
  expect((await ask(await modelOn(await serve((_, response) => response.write(REPLY))))).text).toBe("hi");
});

test.each(["before", "after"])("silence %s the headers times out", async (when) => {
  const { baseUrl } = await serve((_, response) => when === "after" && response.flushHeaders());
  const route = (await createTransport(baseUrl, {}, 50))(baseUrl, {});
  const reading = route(Buffer.from("{}")).then(({ body }) => readText(body, 1));
  await expect(reading).rejects.toThrow("sent nothing for 0.05 seconds");
});

test("a status that has no body is an error, not a crash", async () => {
  const model = await modelOn(await serve((_, response) => response.writeHead(204).end()));
  expect((await failureOf(model)).message).toContain("204");
});

test("a switch of protocols is an error, not a request that never ends", async () => {
  const upgrade = { connection: "upgrade", upgrade: "websocket" };
  const model = await modelOn(await serve((_, response) => response.writeHead(101, upgrade).end()));
  expect((await failureOf(model)).message).toContain("closed with no response");
});

test.skipIf(!process.allowedNodeEnvironmentFlags.has("--use-env-proxy"))(
  "HTTP_PROXY is used, except for loopback",
  async () => {
    const proxied: unknown[] = [];
    const proxy = await serve((request, response) => (proxied.push(request.url), response.end(REPLY)));
    const local = await serve((_, response) => response.end(REPLY));
    const providers = { far: { baseUrl: "http://models.invalid/v1" }, near: local.provider };
    for (const id of ["far/x", "near/x"]) await ask(await loadModel(id, providers, { HTTP_PROXY: proxy.baseUrl }));
    expect(proxied).toEqual(["http://models.invalid/v1/chat/completions"]);
  },
);

test("a process loads no SDK until it sends a request, and no idle connection keeps it alive", async () => {
  const { baseUrl } = await serve((_, response) => response.end(REPLY));
  const program = `
    import { registerHooks } from "node:module";
    const heavy = new Set();
    registerHooks({ resolve: (name, context, next) => (/^(openai|zod|@anthropic|@pydantic)/.test(name) && heavy.add(name), next(name, context)) });
    const { loadModel } = await import(${JSON.stringify(import.meta.resolve("../../src/models/providers.ts"))});
    const model = await loadModel("own/x", { own: { baseUrl: ${JSON.stringify(baseUrl)} } }, {});
    const before = [...heavy];
    await Array.fromAsync(model.stream(${JSON.stringify(HELLO)}, new AbortController().signal));
    const answered = performance.now();
    process.on("exit", () => console.log(JSON.stringify({ before, after: [...heavy], lingeredMs: performance.now() - answered })));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", program]);
  const { lingeredMs, ...loaded } = JSON.parse(stdout);
  expect(loaded).toEqual({ before: [], after: ["openai"] });
  expect(lingeredMs).toBeLessThan(3000);
});
