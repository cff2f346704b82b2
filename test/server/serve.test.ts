import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { composite, FairleadError } from "../../src/index.ts";
import { createClient } from "../../src/server/client.ts";
import { createServer } from "../../src/server/index.ts";
import { shop } from "../cli/project.ts";
import { blocking, manualClock, open, tempStore } from "../support/runs.ts";
import { desk, obey, refusal, REST } from "./api-support.ts";
import { startServer } from "./support.ts";

const restOf = async (client, id) => (await Array.fromAsync(client.stream(id))).at(-1).run;

test("a stop refuses new work, ends streams and lets a write finish; the next server carries the run on", async () => {
  const store = tempStore();
  const pay = blocking();
  const agent = { store, tools: { pay }, policy: { allow: ["pay"] } };
  const { ann, server, request, model } = await desk(agent, { serve: { graceMs: 30_000 } });
  const held = ann.start({ prompt: "pay", ...REST });
  await pay.started;
  const [{ id }] = (await ann.list()).items;
  const stream = await request(`GET /v1/runs/${id}/stream`, { token: ann.token });

  const closed = server.close();
  expect(await stream.text()).not.toContain("event: end");
  expect([(await request("GET /healthz")).status, (await request("GET /readyz")).status]).toEqual([200, 503]);
  await expect(ann.start({ prompt: "Hi" })).rejects.toMatchObject(refusal(503, "unavailable", /stopping/));
  pay.finish("paid");
  expect(await held).toMatchObject({ id, status: "stopped", cause: "interrupted", unsettled: [] });
  await closed;
  await expect(request("GET /healthz")).rejects.toThrow("fetch failed");
  expect(model.requests).toHaveLength(1);

  const next = await desk(agent);
  expect(await restOf(next.ann, id)).toMatchObject({ status: "done", unsettled: [] });
  expect(pay.inputs).toHaveLength(1);
});

test("a server takes over the runs and timers that another leaves later", async () => {
  const store = tempStore();
  const clock = manualClock();
  const nap = composite({
    description: "Waits",
    inputSchema: { type: "object" },
    execute: (_, context) => context.wait({ ms: 65_000 }),
  });
  const slow = blocking({ effect: "read" });
  const agent = { store, tools: { nap, slow }, runtime: { clock } };
  const [one, two] = [await desk(agent), await desk(agent)];
  const runs = [await one.ann.start({ prompt: "nap", ...REST }), await one.ann.start({ prompt: "slow" })];
  await slow.started;
  await one.server.close();
  slow.finish("ok");
  await clock.advance(70_000);
  for (const { id } of runs) expect((await restOf(two.ann, id)).status).toBe("done");
  expect(two.logs).toContainEqual(expect.objectContaining({ message: "run recovered", run: runs[1].id }));
});

test("what goes wrong inside is told to the log and not to the caller", async () => {
  const { ann, request, runtime, logs } = await desk();
  const list = vi.spyOn(runtime.internals.host.store, "list");
  list.mockRejectedValue(new FairleadError("store", "The disk at /srv/x is full."));
  expect((await request("GET /readyz")).status).toBe(503);
  list.mockRejectedValue(new TypeError("Broken in /srv/x."));
  await expect(ann.list()).rejects.toMatchObject(refusal(500, "internal", /^The server failed. Its log says why.$/));
  expect(logs.filter(({ level }) => level === "error")).toMatchObject([
    { error: expect.stringContaining("full") },
    { error: expect.stringContaining("Broken") },
  ]);
});

test("the log and the metrics have each request's route, and nothing that it held", async () => {
  const { ann, request, logs, key } = await desk();
  const { id } = await ann.start({ prompt: "My secret", ...REST });
  await ann.get(id);
  await request(`GET /v1/runs/${id}`);
  await request("GET /openapi.json");
  await request("GET /healthz");
  await request("GET /secret?code=secret", { token: ann.token });
  expect(logs.slice(-5)).toMatchObject([
    { method: "POST", route: "/v1/runs", status: 201, principal: "ann" },
    { method: "GET", route: "/v1/runs/:run", status: 200, principal: "ann" },
    { route: "/v1/runs/:run", status: 401 },
    { route: "/openapi.json", status: 200 },
    { route: "other", status: 404 },
  ]);
  const metrics = await (await request("GET /metrics", { token: await key("root", "admin") })).text();
  expect(metrics).toContain('route="/v1/runs/:run"');
  expect(JSON.stringify(logs) + metrics).not.toMatch(/secret|flk_/);
});

test("wrong options and a port in use are refused with their fix", async () => {
  const { runtime, url } = await startServer();
  expect(() => createServer({ runtime, serve: { prot: 1 } })).toThrow("There is no `serve.prot`. Closest: `port`.");
  expect(() => createServer({ runtime, serve: { publicUrl: "example.com" } })).toThrow(/`serve.publicUrl`.*https/);
  expect(() => createServer({ runtime: Promise.resolve(runtime) as never })).toThrow("await createRuntime()");
  const port = Number(new URL(url).port);
  await expect(startServer({ serve: { port } })).rejects.toThrow(`Port ${port} on 127.0.0.1 is in use.`);
});

describe.each([
  ["in a Hono app", (server) => getRequestListener(new Hono().mount("/agents", server.fetch).fetch)],
  ["in a Node server", (server) => server.listener],
])("mounted under a prefix %s", (_, listenerOf) => {
  test("it serves the API, and its links have the prefix", async () => {
    const host = createHttpServer();
    await once(host.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${host.address().port}/agents`;
    const { runtime } = await open(obey);
    const server = createServer({ runtime, serve: { publicUrl: url }, log() {} });
    host.on("request", listenerOf(server));
    onTestFinished(() => server.close().then(() => host.close().closeAllConnections()));

    const { token } = await runtime.keys.create({ principal: "ann", roles: ["run"] });
    const client = createClient({ url, token: async () => token });
    expect(await restOf(client, (await client.start({ prompt: "Hi" })).id)).toMatchObject({ text: "You said: Hi" });
    expect((await (await fetch(`${url}/openapi.json`)).json()).servers).toEqual([{ url }]);
    expect((await fetch(`${url}/v1/me`)).headers.get("www-authenticate")).toContain(`${url}/.well-known/`);
  });
});

test("the command: a run survives a SIGKILL, and signals stop the server in two steps", async () => {
  const script = ({ step }) => (step === 0 ? { calls: [{ tool: "hang", input: {} }] } : "Done.");
  const { project } = await shop(script, { serve: { graceMs: 600_000 } });
  async function serve() {
    const { child, result } = project.start("serve", "--port", "0");
    const failed = result.then(({ stderr }) => Promise.reject(new Error(stderr)));
    failed.catch(() => {});
    const [printed] = await Promise.race([once(child.stdout, "data"), failed]);
    return { child, result, printed, url: /http:\S+/.exec(printed)[0] };
  }

  const first = await serve();
  expect(first.printed).toMatch(/^Listening on http:\/\/127\.0\.0\.1:\d+\n.*fairlead keys create/s);
  const { runtime } = await open([], { store: project.path(".fairlead/fairlead.db") });
  const { token } = await runtime.keys.create({ principal: "ann", roles: ["run"] });
  const { id } = await createClient({ url: first.url, token }).start({ prompt: "Go" });
  await project.untilEffect("hang");
  first.child.kill("SIGKILL");
  await first.result;

  const second = await serve();
  expect(second.printed).not.toContain("keys create");
  const client = createClient({ url: second.url, token });
  expect(await restOf(client, id)).toMatchObject({ status: "done", unsettled: [{ tool: "hang" }] });
  expect(project.effects).toEqual(["hang"]);

  await client.start({ prompt: "Go" });
  await vi.waitUntil(() => project.effects.length === 2, { timeout: 30_000 });
  second.child.kill("SIGTERM");
  await vi.waitUntil(async () => (await fetch(`${second.url}/readyz`)).status === 503, { timeout: 30_000 });
  const again = setInterval(() => second.child.kill("SIGTERM"), 100);
  const { code, stderr } = await second.result.finally(() => clearInterval(again));
  expect(code).toBe(143);
  expect(
    stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).message),
  ).toEqual(expect.arrayContaining(["run recovered", "request", "stopping"]));

  const third = await serve();
  third.child.kill("SIGINT");
  expect(await third.result).toMatchObject({ code: 0, stderr: expect.stringContaining('"stopped"') });
});
