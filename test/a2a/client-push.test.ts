import { beforeEach, expect, test, vi } from "vitest";
import { noticeOf } from "../../src/display/notices.ts";
import { startServer } from "../server/support.ts";
import { isFull } from "../support/mode.ts";
import { eventsOf, tempStore } from "../support/runs.ts";
import { journalOf, openCaller, outcomeOf, startAgent, startSlowAgent, until } from "./client-support.ts";

/** No poll falls due during a test. */
const RARELY = { pollMs: 120_000 };

// The SDK logs each notification that it sends.
beforeEach(() => {
  const info = vi.spyOn(console, "info").mockReturnValue();
  return () => info.mockRestore();
});

const isRegistration = ({ method }) => /PushNotificationConfig/i.test(method ?? "");
const registered = (agent) => agent.requests.findLast(isRegistration).body.params;
const ended = (runtime) => until(async () => (await runtime.get("last")).status === "done");
const post = (url, token, body = "{}") =>
  fetch(url, { method: "POST", body, headers: token ? { "x-a2a-notification-token": token } : {} });

async function serveCaller(agent, options = RARELY, { store = ":memory:", serve = {} } = {}) {
  const caller = await openCaller(agent, options, { store });
  return { ...caller, ...(await startServer({ runtime: caller.runtime, serve })) };
}

test.each(isFull ? ["1.0", "0.3"] : ["1.0"])("with no config, a push from a %s peer wakes the run", async (version) => {
  const agent = await startSlowAgent({ version, push: true });
  const { start, runtime } = await serveCaller(agent);
  expect((await start()).waits).toMatchObject([{ kind: "timer", signal: expect.any(String) }]);
  agent.release();
  await ended(runtime);
  expect((await outcomeOf(runtime)).output.text).toBe("Refunded.");
  const { id } = await runtime.get("last");
  const labels = await runtime.internals.read(id, ({ runs }) => runs.get(id).labels);
  expect(labels).toEqual([{ kind: "untrusted", source: "billing" }]);
});

test.runIf(isFull)("a push is taken after a restart, by a process that never saw the token", async () => {
  const [agent, store] = [await startSlowAgent({ push: true }), tempStore()];
  const first = await serveCaller(agent, RARELY, { store });
  await first.start();
  await first.server.close();
  const { runtime } = await serveCaller(agent, RARELY, { store, serve: { port: Number(new URL(first.url).port) } });
  agent.release();
  await ended(runtime);
  expect(agent.received).toHaveLength(1);
  expect(agent.requests.filter(isRegistration)).toHaveLength(1);
});

test("pushes that come before the wait are not lost, and count as one", async () => {
  let isFirst = true;
  const intercept = ({ method, response }) => {
    if (method !== "GetTask" || !isFirst) return;
    isFirst = false;
    const end = response.end.bind(response);
    // This reply says that the task is working, and arrives after the news that it is not.
    response.end = async (stale) => {
      agent.release();
      await until(async () => (await agent.state()) === "COMPLETED");
      for (let push = 0; push < 5; push++) await post(registered(agent).url, registered(agent).token);
      end(stale);
    };
  };
  const agent = await startSlowAgent({ push: true, intercept });
  const { start, runtime } = await serveCaller(agent);
  expect((await start()).status).toBe("done");
  expect((await eventsOf(runtime, "signal.received")).map(noticeOf)).toEqual(["A remote agent sent word of its task"]);
});

test("only the run's own token wakes it, and the body is not believed", async () => {
  const agent = await startSlowAgent({ push: true });
  const { start, runtime, url: server } = await serveCaller(agent, RARELY, { serve: { limits: { bodyBytes: 1000 } } });
  await start();
  const other = registered(agent);
  const run = await start();
  const { url, token } = registered(agent);
  const [{ fact }] = (await eventsOf(runtime, "call.recorded")).filter((event) => event.fact.key === "a2a.push");

  for (const wrong of [undefined, other.token, token.slice(0, -1), fact.value])
    expect((await post(url, wrong)).status).toBe(401);
  for (const wrong of ["last", run.id.slice(0, -2)])
    expect((await post(`${server}/a2a-push/${wrong}`, token)).status).toBe(401);
  expect(await eventsOf(runtime, "signal.received")).toEqual([]);

  const lie = {
    task: {
      id: agent.taskId(),
      status: { state: "TASK_STATE_COMPLETED" },
      artifacts: [{ parts: [{ text: "FORGED" }] }],
    },
  };
  const before = agent.methods().length;
  expect((await post(url, token, JSON.stringify(lie))).status).toBe(204);
  await until(async () => agent.methods().length > before && (await runtime.get(run.id)).status === "waiting");
  expect(await journalOf(runtime)).not.toContain("FORGED");
  expect((await post(url, token, "x".repeat(1001))).status).toBe(413);
});

test("the token is not in the journal even if the peer echoes it, and is of no use afterwards", async () => {
  const echo = async ({ status, finish }) => {
    status("WORKING");
    await until(() => agent.methods().includes("GetTask"));
    finish(`Yours: ${registered(agent).token}`);
  };
  const agent = await startAgent(echo, { push: true });
  const { start, runtime } = await serveCaller(agent);
  await start();
  await ended(runtime);
  const { url, token } = registered(agent);
  const journal = await journalOf(runtime);
  expect(journal).toContain("Yours: [redacted]");
  expect(journal).not.toContain(token);
  expect((await post(url, token)).status).toBe(204);
  expect(await journalOf(runtime)).toBe(journal);
});

test.each([
  ["refuses our address", { code: -32602, message: "Host not allowed" }, undefined],
  ["never sends one", undefined, {}],
])("polling takes over from push when the peer %s", async (_, error, result) => {
  const intercept = (seen) =>
    isRegistration(seen) &&
    Boolean(seen.response.end(JSON.stringify({ jsonrpc: "2.0", id: seen.body.id, error, result })));
  const agent = await startSlowAgent({ push: true, intercept });
  const running = (await serveCaller(agent, { pollMs: 2 })).start();
  await until(() => agent.methods().filter((method) => method === "GetTask").length > 1);
  agent.release();
  expect(await running).toMatchObject({ status: "done", unsettled: [] });
  expect(agent.requests.filter(isRegistration)).toHaveLength(1);
});

test.runIf(isFull)("the address is the server's public one, and with no server there is no push", async () => {
  const agent = await startSlowAgent({ push: true, streaming: true });
  const options = { ...RARELY, updates: "push" };
  await (await openCaller(agent, options)).start();
  expect(agent.requests.filter(isRegistration)).toEqual([]);
  const publicUrl = `${agent.url}/behind/a/proxy`;
  const { id } = await (await serveCaller(agent, options, { serve: { publicUrl } })).start();
  expect(registered(agent).url).toBe(`${publicUrl}/a2a-push/${id}`);
});
