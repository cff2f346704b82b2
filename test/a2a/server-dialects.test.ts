import * as fc from "fast-check";
import { expect, test } from "vitest";
import { agent, createRuntime } from "../../src/index.ts";
import { createServer } from "../../src/server/index.ts";
import { isFull } from "../support/mode.ts";
import { open } from "../support/runs.ts";
import { a2aDesk, a2aServer, framesIn, message } from "./server-support.ts";

const CARD = "/.well-known/agent-card.json";
const legacy = (text, more) => ({
  message: { kind: "message", messageId: text, role: "user", parts: [{ kind: "text", text }], ...more },
});
const current = { headers: { "a2a-version": "1.0" } };

test("F44: every version on the card works, and is answered in its own dialect", async () => {
  const { ann, request, url } = await a2aDesk();
  const { supportedInterfaces } = await (await request(`GET ${CARD}`, current)).json();
  expect(supportedInterfaces).toEqual(
    ["1.0", "0.3"].map((protocolVersion) => ({ url: `${url}/a2a/desk`, protocolBinding: "JSONRPC", protocolVersion })),
  );
  for (const version of ["1.0", "1.0.2", ""]) {
    const { task } = await ann.rpc("SendMessage", { message: message("New one") }, { version });
    expect(task).toMatchObject({ status: { state: "TASK_STATE_COMPLETED" }, history: [{ role: "ROLE_USER" }] });
    expect(task.artifacts[0].parts).toEqual([{ text: "You said: New one" }]);
  }
  for (const version of ["0.3", ""]) {
    const task = await ann.rpc("message/send", legacy(`Old ${version}.`), { version });
    expect(task).toMatchObject({ kind: "task", status: { state: "completed" }, history: [{ role: "user" }] });
    expect(task.artifacts[0].parts).toEqual([{ kind: "text", text: `You said: Old ${version}.` }]);
    expect(await ann.rpc("tasks/get", { id: task.id }, { version })).toEqual(task);
    expect((await ann.get(task.id)).status.state).toBe("TASK_STATE_COMPLETED");
  }
});

test("F44: an unknown version or a mix of dialects gets a clear error, and starts nothing", async () => {
  const { ann, runtime } = await a2aDesk();
  const params = { message: message("Hi there") };
  for (const [method, given, version, code, text] of [
    ["SendMessage", params, "2.0", -32009, "1.0 and 0.3"],
    ["SendMessage", params, "0.3", -32009, "A2A-Version: 1.0"],
    ["message/send", legacy("Hi there"), "1.0", -32009, "A2A-Version: 0.3"],
    ["SendMessage", legacy("Hi there"), "1.0", -32602, "ROLE_USER"],
    ["message/send", params, "0.3", -32602, '"user"'],
    ["tasks/send", params, "", -32601, "tasks/send"],
  ])
    await expect(ann.rpc(method, given, { version })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(text),
    });
  expect(await runtime.list()).toEqual([]);
});

test("F44: a 0.3 peer streams to a final event, and cancels", async () => {
  const { ann } = await a2aDesk();
  const frames = await framesIn(await ann.post("message/stream", legacy("survey"), { version: "" }));
  expect(frames.map(({ kind, status, final }) => [kind, status.state, final])).toEqual([
    ["task", "submitted", undefined],
    ["status-update", "working", false],
    ["status-update", "input-required", true],
  ]);
  expect((await ann.rpc("tasks/cancel", { id: frames[0].id }, { version: "" })).status.state).toBe("canceled");
});

test("a card is public, cacheable, readable by 0.3, and holds nothing of the agent but its name", async () => {
  const { runtime } = await open([], {
    instructions: "Keep this quiet.",
    others: [agent({ name: "b c" }), agent({ name: "hidden" })],
  });
  const auth = { oidc: { issuer: "http://127.0.0.1:9", audience: "us" } };
  const { request, url, ann } = await a2aServer({
    runtime,
    auth,
    serve: { a2a: { agents: { desk: { description: "Helps." }, "b c": {} } } },
  });
  const response = await request(`GET ${CARD}`);
  const card = await response.json();
  expect(JSON.stringify(card)).not.toContain("quiet");
  expect(card).toMatchObject({
    name: "desk",
    description: "Helps.",
    url: `${url}/a2a/desk`,
    protocolVersion: "0.3.0",
    capabilities: { streaming: true, pushNotifications: false },
    security: [{ bearer: [] }, { oidc: ["fairlead:run"] }],
    securitySchemes: {
      bearer: { type: "http", httpAuthSecurityScheme: { scheme: "Bearer" } },
      oidc: { type: "openIdConnect" },
    },
  });
  expect(response.headers.get("cache-control")).toContain("max-age");
  expect((await request(`GET ${CARD}`, { headers: { "if-none-match": response.headers.get("etag") } })).status).toBe(
    304,
  );
  const strict = await (await request(`GET /a2a/b%20c${CARD}`, current)).json();
  expect([strict.name, strict.url]).toEqual(["b c", undefined]);
  expect((await request(`GET /a2a/hidden${CARD}`)).status).toBe(404);
  expect((await ann.post("ListTasks", {}, { agent: "hidden" })).status).toBe(404);
});

test("it can be turned off, and its settings are checked", async () => {
  const { ann, request } = await a2aDesk({}, { a2a: false });
  expect([(await ann.post("ListTasks")).status, (await request(`GET ${CARD}`, ann)).status]).toEqual([404, 404]);
  await using runtime = await createRuntime({ agents: [agent({ name: "desk" })], store: ":memory:" });
  const withA2a = (a2a) => () => createServer({ runtime, serve: { a2a } });
  expect(withA2a({ agents: { dsk: {} } })).toThrow(/`dsk`.*`desk`/);
  expect(withA2a({ push: { allowedHosts: ["http://127.0.0.1:9/hook"] } })).toThrow(/Write only its host/);
  expect(withA2a({ puhs: {} })).toThrow(/puhs/);
});

test("a 0.3 send blocks unless it says not to, and null is a field left out", async () => {
  const { ann } = await a2aDesk();
  const send = (text, configuration) => ann.rpc("message/send", { ...legacy(text), configuration }, { version: "" });
  const { id, status } = await send("One a", { acceptedOutputModes: ["text/plain"], historyLength: null });
  expect([status.state, (await send("One b", { blocking: false })).status.state]).toEqual(["completed", "submitted"]);
  expect((await ann.rpc("tasks/get", { id, historyLength: null }, { version: "" })).history).toHaveLength(1);
});

test("a field of the wrong type is refused by name, and never converted", async () => {
  const { ann, runtime } = await a2aDesk();
  const send = (method, role) => (part) =>
    ann.rpc(method, { message: { messageId: "m", role, parts: [part] } }, { version: "" });
  const [newer, older] = [send("SendMessage", "ROLE_USER"), send("message/send", "user")];
  for (const [field, attempt] of Object.entries({
    text: () => newer({ text: { a: 1 } }),
    raw: () => newer({ raw: "data:text/plain;base64,SGk=" }),
    mediaType: () => newer({ raw: "SGk=", media_type: 5 }),
    "file.bytes": () => older({ kind: "file", file: { bytes: { length: 1000 } } }),
    "file.mimeType": () => older({ kind: "file", file: { bytes: "AP8=", mimeType: 5 } }),
  }))
    await expect(attempt()).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining(`\`params.message.parts[0].${field}\` must be`),
    });
  expect(await runtime.list()).toEqual([]);
});

test("a malformed request gets JSON-RPC's own code, and never a fault", async () => {
  const { ann, request } = await a2aDesk({}, { a2a: { push: { allowedHosts: ["127.0.0.1:9"] } } });
  const codeOf = async (body, headers) =>
    (await (await request("POST /a2a/desk", { token: ann.token, body, headers })).json()).error.code;
  expect([
    await codeOf("{"),
    await codeOf([]),
    await codeOf({ method: "GetTask" }),
    await codeOf("{}", { "content-type": "text/plain" }),
  ]).toEqual([-32700, -32600, -32600, -32005]);

  const junk = fc.constantFrom(null, 1, true, "", "x", [], [null], {}, { a: 1 }, { toString: 1 });
  const loose = (fields) =>
    fc.oneof({ weight: 5, arbitrary: fc.record(fields, { requiredKeys: [] }) }, { weight: 1, arbitrary: junk });
  const file = loose({ bytes: junk, uri: junk, name: junk, mimeType: junk });
  const part = loose({ kind: fc.constantFrom("text", "data", "file"), text: junk, data: junk, raw: junk, file });
  const hook = loose({ id: junk, url: junk, token: junk, authentication: loose({ schemes: junk, credentials: junk }) });
  const sent = fc.record({
    messageId: fc.oneof(fc.uuid(), junk),
    role: fc.constantFrom("user", "ROLE_USER"),
    parts: fc.array(part, { maxLength: 2 }),
  });
  const params = loose({
    id: junk,
    taskId: junk,
    historyLength: junk,
    message: fc.oneof(sent, junk),
    configuration: loose({ pushNotificationConfig: hook, taskPushNotificationConfig: hook }),
  });
  const methods = [
    "SendMessage",
    "message/send",
    "message/stream",
    "tasks/get",
    "tasks/resubscribe",
    "ListTasks",
    "tasks/cancel",
    "tasks/pushNotificationConfig/set",
  ];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...methods), params, async (method, given) => {
      const response = await ann.post(method, given, { version: "" });
      expect([response.status, await response.text()]).toEqual([200, expect.not.stringContaining("-32603")]);
    }),
    { seed: 44, numRuns: isFull ? 500 : 150 },
  );
});
