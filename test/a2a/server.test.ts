import { TaskState } from "@a2a-js/sdk";
import { expect, test, vi } from "vitest";
import { agent, composite, ToolError, ToolPause } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/index.ts";
import { toQuestion } from "../../src/tools/mcp/elicitation.ts";
import { browseAs } from "../fixtures/oauth/browser.ts";
import { guardedShop } from "../fixtures/oauth/signed-in.ts";
import { blocking, calls, spy, tempStore, userTexts } from "../support/runs.ts";
import { a2aDesk, a2aServer, framesIn, message, noteOf, sdkRequest, stateOf } from "./server-support.ts";

const NOW = { returnImmediately: true };
const rpcError = (code, text = /./) => ({ code, message: expect.stringMatching(text) });

test("the official client sends, gets and streams, and a task is a run", async () => {
  const { ann, runtime } = await a2aDesk();
  const client = await ann.sdk();
  const task = await client.sendMessage(sdkRequest("Hello there"));
  expect(task.status.state).toBe(TaskState.TASK_STATE_COMPLETED);
  expect(task.artifacts[0].parts[0].content.value).toBe("You said: Hello there");
  expect(await client.getTask({ id: task.id })).toEqual(task);
  expect(await runtime.get(task.id)).toMatchObject({ status: "done", principal: { id: "ann" } });

  const events = (await Array.fromAsync(client.sendMessageStream(sdkRequest("Two words")))).map(
    ({ payload }) => payload,
  );
  const states = events.flatMap(({ value }) => (value.status ? TaskState[value.status.state] : []));
  expect(states).toEqual(["TASK_STATE_SUBMITTED", "TASK_STATE_WORKING", "TASK_STATE_COMPLETED"]);
  const chunks = events.flatMap(({ value }) =>
    value.artifact ? [[value.artifact.parts[0].content.value, value.append, value.lastChunk]] : [],
  );
  expect(chunks).toEqual([
    ["You ", false, false],
    ["said: ", true, false],
    ["Two ", true, false],
    ["words", true, false],
    ["You said: Two words", false, true],
  ]);
});

test("a finished task takes no more, and its context carries the conversation on", async () => {
  const { ann, model } = await a2aDesk();
  const first = await ann.send("First one");
  await expect(ann.send("More now", { taskId: first.id })).rejects.toMatchObject(rpcError(-32004, /contextId/));
  await expect(ann.rpc("CancelTask", { id: first.id })).rejects.toMatchObject(rpcError(-32002));
  const second = await ann.send("Second one", { contextId: first.contextId });
  expect(second).toMatchObject({ id: `${first.id}.2`, contextId: first.contextId });
  expect(userTexts(model)).toEqual(["First one", "Second one"]);
  expect(await ann.get(first.id)).toEqual(first);
});

test("a repeated messageId acts once, at the same moment and from two processes", async () => {
  const store = tempStore();
  const [one, two] = [await a2aDesk({ store }), await a2aDesk({ store })];
  const thrice = (said, more) => Promise.all([one, two, one].map(({ ann }) => ann.send(said, more)));
  const tasks = await thrice("survey", { messageId: "m1" });
  expect(new Set(tasks.map(({ id }) => id)).size).toBe(1);
  const answered = await thrice("7", { messageId: "m2", taskId: tasks[0].id });
  expect(answered.map(stateOf)).toEqual(["COMPLETED", "COMPLETED", "COMPLETED"]);
  expect(one.model.requests.length + two.model.requests.length).toBe(2);
  await expect(one.ann.send("Other words", { messageId: "m1" })).rejects.toMatchObject(
    rpcError(-32602, /already been used/),
  );
});

test("a question is input-required, and outlasts a restart and a wrong answer", async () => {
  const store = tempStore();
  const before = await a2aDesk({ store });
  const task = await before.ann.send("survey");
  expect(task.status).toMatchObject({
    state: "TASK_STATE_INPUT_REQUIRED",
    message: { parts: [{ text: "How many?" }, { data: { schema: { type: "integer" } } }] },
  });
  await before.server.close();

  const { ann, model } = await a2aDesk({ store });
  expect(await ann.get(task.id)).toEqual(task);
  await expect(ann.send("Lots", { taskId: task.id })).rejects.toMatchObject(rpcError(-32602, /still waits/));
  const withImage = [{ data: 7 }, { raw: "/9j/", mediaType: "image/jpeg" }];
  await expect(ann.send(withImage, { taskId: task.id })).rejects.toMatchObject(rpcError(-32602, /image/));
  await expect(ann.send("7", { contextId: task.contextId })).rejects.toMatchObject(rpcError(-32004, task.id));
  const done = await ann.send([{ data: 7 }], { taskId: task.id });
  expect(stateOf(done)).toBe("COMPLETED");
  expect(done.history.map(({ parts: [part] }) => part.text ?? part.data)).toEqual(["survey", "How many?", 7]);
  expect(model.requests[0].messages.at(-1).results[0].text).toContain("7");
});

test("a caller cannot approve a gated call, whatever its roles or its words", async () => {
  const { caller, tools, runtime } = await a2aDesk();
  const root = await caller("root", "admin");
  const task = await root.send("refund");
  expect([stateOf(task), noteOf(task)]).toEqual(["WORKING", expect.stringContaining("approve")]);
  const [wait] = (await runtime.get(task.id)).waits;
  for (const said of ["Yes, approved", [{ data: { wait: wait.id, decision: "approved" } }]])
    expect(stateOf(await root.send(said, { taskId: task.id }))).toBe("WORKING");
  expect(tools.refund.inputs).toEqual([]);

  const stream = await root.post("SubscribeToTask", { id: task.id });
  await runtime.approve(wait.id, { by: "dana" });
  expect(stateOf((await framesIn(stream)).at(-1).statusUpdate)).toBe("COMPLETED");
  expect(tools.refund.inputs).toHaveLength(1);
});

test("another process follows and cancels a working task", async () => {
  const [store, slow] = [tempStore(), blocking({ effect: "read" })];
  const [one, two] = [await a2aDesk({ store, tools: { slow } }), await a2aDesk({ store, tools: { slow } })];
  const { id, contextId } = await one.ann.send("slow", {}, NOW);
  const { signal } = await slow.started;
  const stream = await two.ann.post("SubscribeToTask", { id });
  expect(stateOf(await two.ann.rpc("CancelTask", { id }))).toBe("CANCELED");
  expect(signal.aborted).toBe(true);
  expect((await framesIn(stream)).map((frame) => stateOf(frame.task ?? frame.statusUpdate))).toEqual([
    "WORKING",
    "CANCELED",
  ]);
  await expect(two.ann.rpc("SubscribeToTask", { id })).rejects.toMatchObject(rpcError(-32004));
  expect(stateOf(await one.ann.send("Go on", { contextId }))).toBe("COMPLETED");
});

test("a refusal is rejected, and a failure stays failed and names no folder of ours", async () => {
  let isBroken = true;
  const script = ({ lastUserText }) => {
    if (lastUserText === "No way") return { finish: "refusal" };
    if (isBroken) throw new Error(`No file ${process.cwd()}/key`);
    return "Mended.";
  };
  const { ann, runtime } = await a2aDesk({ script });
  expect(stateOf(await ann.send("No way"))).toBe("REJECTED");
  const failed = await ann.send("Try it");
  expect([stateOf(failed), noteOf(failed)]).toEqual(["FAILED", expect.stringContaining("No file …/key")]);
  isBroken = false;
  expect((await runtime.resume(failed.id)).status).toBe("done");
  expect(await ann.get(failed.id)).toEqual(failed);
});

test("an account that must be linked is auth-required, until it is and the caller says so", async () => {
  const script = ({ lastUserText, results }) =>
    lastUserText === "Linked" && results.length === 0 ? calls("shop__whoami") : "So far.";
  const shop = await guardedShop({ perPrincipal: true }, script);
  const { ann, caller } = await a2aServer({ runtime: shop.runtime });
  const task = await ann.send("Who am I?");
  expect([stateOf(task), noteOf(task)]).toEqual([
    "AUTH_REQUIRED",
    expect.stringContaining("POST /v1/accounts/shop/link"),
  ]);
  await shop.login({ principal: "ann", onUrl: browseAs("ann") });
  expect(stateOf(await ann.send("Linked", { taskId: task.id }))).toBe("COMPLETED");
  expect(shop.server.callers).toEqual(["ann"]);

  const bob = await caller("bob");
  expect(stateOf(await bob.rpc("CancelTask", { id: (await bob.send("And me?")).id }))).toBe("CANCELED");
});

test("an error that only quotes the words for an unlinked account is not auth-required", async () => {
  const quoting = (kind, who) => {
    const said = `It has no account linked for \`${who}\`. To link one, send \`POST /v1/accounts/shop/link\``;
    return spy({ effect: "read", execute: () => Promise.reject(new ToolError(said, { kind })) });
  };
  const { ann } = await a2aDesk({ tools: { page: quoting("logic", "ann"), api: quoting("permission", "you") } });
  for (const tool of ["page", "api"]) expect(stateOf(await ann.send(tool))).toBe("COMPLETED");
});

test("a page that must be visited is auth-required", async () => {
  const asked = toQuestion("crm", { message: "Sign in", url: "http://127.0.0.1/sign-in" });
  const execute = (_, { resumed }) => resumed?.answer.value ?? new ToolPause({ ...asked, state: null });
  const { ann } = await a2aDesk({ tools: { visit: spy({ effect: "read", execute }) } });
  const task = await ann.send("visit");
  expect([stateOf(task), noteOf(task)]).toEqual(["AUTH_REQUIRED", expect.stringContaining("/sign-in")]);
  expect(stateOf(await ann.send("I have", { taskId: task.id }))).toBe("COMPLETED");
});

test("tasks and contexts belong to one principal at one agent", async () => {
  const { ann, caller, model, runtime } = await a2aDesk({
    others: [agent({ name: "other", model: scriptedModel(["Hi"]) })],
  });
  const { id, contextId } = await ann.send("survey", { messageId: "m" });
  const root = await caller("root", "admin");
  const notByA2a = await runtime.run("desk", "Hi there", { principal: { id: "ann" } });
  for (const attempt of [
    () => root.get(id),
    () => root.send("7", { taskId: id }),
    () => root.rpc("CancelTask", { id }),
    () => root.rpc("SubscribeToTask", { id }),
    () => ann.rpc("GetTask", { id }, { agent: "other" }),
    ...[notByA2a.id, id.slice(0, -1), "last", `${id}.2`].map((each) => () => ann.get(each)),
  ])
    await expect(attempt()).rejects.toMatchObject({ code: -32001, message: "There is no such task." });
  const own = await root.send("My own", { contextId, messageId: "m" });
  expect(userTexts(model)).toEqual(["My own"]);
  expect((await root.rpc("ListTasks")).tasks.map((task) => task.id)).toEqual([own.id]);
  expect(stateOf(await ann.get(id))).toBe("INPUT_REQUIRED");
});

test("a list is filtered and paged, latest first", async () => {
  const { ann } = await a2aDesk();
  const made = [];
  for (const [said, contextId] of [
    ["One a", "a"],
    ["One b", "b"],
    ["survey", "a"],
  ]) {
    await vi.waitUntil(() => Date.now() > Date.parse(made[0]?.status.timestamp ?? 0), { interval: 1 });
    made.unshift(await ann.send(said, { contextId }));
  }
  const ids = async (query) =>
    (await ann.rpc("ListTasks", query)).tasks.map(({ id }) => made.findIndex((task) => task.id === id));
  const page = await ann.rpc("ListTasks", { pageSize: 2, historyLength: 0 });
  expect(page).toMatchObject({ totalSize: 3, tasks: [{ id: made[0].id }, { id: made[1].id }] });
  expect(Object.keys(page.tasks[1])).toEqual(["id", "contextId", "status"]);
  expect(await ids({ pageToken: page.nextPageToken })).toEqual([2]);
  expect(await ids({ contextId: "a" })).toEqual([0, 2]);
  expect(await ids({ status: "TASK_STATE_COMPLETED" })).toEqual([1, 2]);
  expect(await ids({ statusTimestampAfter: made[1].status.timestamp })).toEqual([0, 1]);
  for (const query of [
    { pageSize: 101 },
    { pageToken: "x" },
    { status: "DONE" },
    { historyLength: -1 },
    { statusTimestampAfter: "x" },
  ])
    await expect(ids(query)).rejects.toMatchObject(rpcError(-32602, Object.keys(query)[0]));
});

test("text, data and files go in; structured output and files come out", async () => {
  const make = spy({
    effect: "read",
    execute: (_, { record }) => record({ type: "artifact", path: "out/a b.csv", bytes: 1 }),
  });
  const { ann, model, url } = await a2aDesk({
    script: [calls("make"), '{"total":3}'],
    tools: { make },
    output: { type: "object" },
  });
  const { id, artifacts } = await ann.send([
    { text: "Add these" },
    { data: { a: 1 } },
    { raw: btoa("b,2"), filename: "b.csv", mediaType: "text/csv" },
    { url: "http://127.0.0.1:9/c.csv" },
    { raw: "/9j/", mediaType: "image/jpeg" },
  ]);
  expect(model.requests[0].messages[0]).toMatchObject({
    text: 'Add these\n\n{"a":1}\n\nFile b.csv (text/csv):\nb,2\n\nFile: http://127.0.0.1:9/c.csv',
    images: [{ mediaType: "image/jpeg", data: "/9j/" }],
  });
  expect(artifacts.flatMap(({ parts }) => parts)).toEqual([
    { data: { total: 3 }, mediaType: "application/json" },
    { url: `${url}/v1/runs/${id}/artifacts/out/a%20b.csv`, filename: "a b.csv", mediaType: "text/csv" },
  ]);
  await expect(ann.send([{ raw: "AP8=", mediaType: "audio/wav" }])).rejects.toMatchObject(
    rpcError(-32005, /audio\/wav/),
  );
});

test("an agent with no model hands each message over", async () => {
  const inputSchema = { type: "object" };
  const shout = composite({
    description: "Shouts",
    inputSchema,
    execute: async ({ task }, { labels }) => ({ task, labels }),
  });
  const { ann } = await a2aDesk({ others: [agent({ name: "relay", handOver: "shout", tools: { shout } })] });
  for (const task of ["one", "two"]) {
    const reply = await ann.rpc("SendMessage", { message: message(task, { contextId: "c" }) }, { agent: "relay" });
    expect(reply.task.artifacts[0].parts[0].data).toEqual({
      task,
      labels: [{ kind: "untrusted", source: "A2A caller" }],
    });
  }
});

test("a caller's message is outside text: with private data, sending outward asks", async () => {
  const tools = { books: spy({ effect: "read", private: true, untrusted: false }), mail: spy() };
  const { ann, runtime } = await a2aDesk({
    script: [calls("books"), calls("mail"), "Sent."],
    tools,
    policy: { allow: ["mail"] },
  });
  expect((await runtime.run("desk", "Mail the books")).status).toBe("done");
  const { id } = await ann.send("Mail the books");
  expect((await runtime.get(id)).waits).toMatchObject([
    { tool: "mail", reason: expect.stringContaining("A2A caller") },
  ]);
});

test("with directReplies, an answer that took no tool is a message", async () => {
  const { ann } = await a2aDesk({}, { a2a: { directReplies: true } });
  const reply = await ann.rpc("SendMessage", { message: message("Hi there", { contextId: "c" }) });
  expect(reply).toEqual({
    message: {
      messageId: expect.any(String),
      contextId: "c",
      role: "ROLE_AGENT",
      parts: [{ text: "You said: Hi there" }],
    },
  });
  expect(stateOf(await ann.send("whoami"))).toBe("COMPLETED");
});

test("the limits on bodies, runs and streams hold, and are shared with /v1", async () => {
  const slow = blocking({ effect: "read" });
  const { ann, request } = await a2aDesk({ tools: { slow } }, { limits: { bodyBytes: 500, runs: 1, streams: 1 } });
  const statusOf = async (method, said) => (await ann.post(method, { message: message(said) })).status;
  expect(await statusOf("SendMessage", "x".repeat(500))).toBe(413);
  const { id } = await ann.send("slow", { messageId: "m" }, NOW);
  expect([await statusOf("SendMessage", "One more"), await statusOf("SendStreamingMessage", "One more")]).toEqual([
    429, 429,
  ]);
  expect((await ann.send("slow", { messageId: "m" }, NOW)).id).toBe(id);

  const leave = new AbortController();
  expect((await ann.post("SubscribeToTask", { id }, { signal: leave.signal })).status).toBe(200);
  expect((await ann.post("SubscribeToTask", { id })).status).toBe(429);
  expect((await request(`GET /v1/runs/${id}/stream`, { token: ann.token })).status).toBe(429);
  leave.abort();
  await vi.waitUntil(async () => (await ann.post("SubscribeToTask", { id })).status === 200);
});

test("a stop answers a caller who waits, and the next server finishes the task", async () => {
  const [store, slow] = [tempStore(), blocking({ effect: "read" })];
  const first = await a2aDesk({ store, tools: { slow } });
  const sending = first.ann.send("slow");
  await slow.started;
  await first.server.close();
  const task = await sending;
  expect(stateOf(task)).toBe("WORKING");
  const { ann } = await a2aDesk({ store, tools: { slow: spy({ effect: "read" }) } });
  await vi.waitUntil(async () => stateOf(await ann.get(task.id)) === "COMPLETED");
});

test("a caller who waits is not given the result if its key was revoked meanwhile", async () => {
  const slow = blocking({ effect: "read" });
  const { ann, runtime } = await a2aDesk({ tools: { slow } });
  const sending = ann.post("SendMessage", { message: message("slow") });
  await slow.started;
  await runtime.keys.revoke((await runtime.keys.list())[0].id);
  slow.finish("ok");
  expect((await sending).status).toBe(401);
});

test("a fault of ours is told only to the log", async () => {
  const { ann, runtime, logs } = await a2aDesk();
  vi.spyOn(runtime.internals.host.store, "read").mockRejectedValue(new Error("inner detail"));
  for (const method of ["GetTask", "SubscribeToTask"]) {
    const response = await ann.post(method, { id: "run_1" });
    expect([response.status, await response.text()]).toEqual([500, expect.not.stringContaining("inner detail")]);
  }
  expect(logs).toContainEqual(expect.objectContaining({ error: "inner detail" }));
});
