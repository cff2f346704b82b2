import { join } from "node:path";
import { expect, test } from "vitest";
import { createExhibit } from "../fixtures/servers/exhibit.ts";
import { tempFolder } from "../support/runs.ts";
import { gatewayTo, upstream } from "./passthrough-support.ts";

const tool = (name: string) => `s__test_input_required_result_${name}`;
const accept = (content: object) => ({ action: "accept", content });
const FORMS = { elicitation: {} };
const SAMPLE = { role: "assistant", content: { type: "text", text: "Paris" }, model: "m" };

async function exhibit(settings = {}, era = {}) {
  const s = await upstream(createExhibit, era);
  return { s, ...(await gatewayTo({ s }, settings)) };
}

test.for([
  ["newer", false],
  ["older", true],
])("the official client answers round after round, for a tool and a prompt (%s server)", async ([, sessions]) => {
  const client = await (await exhibit({}, { sessions })).connect("ann", { capabilities: FORMS });
  const asked: string[] = [];
  client.setRequestHandler("elicitation/create", ({ params }) => {
    asked.push(params.message);
    return accept({ [params.requestedSchema.required[0]]: `answer ${asked.length}` });
  });

  const { content } = await client.callTool({ name: tool("multi_round") });
  const { messages } = await client.getPrompt({ name: tool("prompt") });

  expect(content).toEqual([{ type: "text", text: "answer 1 likes answer 2" }]);
  expect(messages[0].content.text).toBe("Context: answer 3");
  expect(asked[0]).toBe("The MCP server `s` asks: Step 1: What is your name?");
});

test("a client is asked what it can take, and the rest waits for a person", async () => {
  const { sender, runtime } = await exhibit();
  const send = await sender("ann", { sampling: {} });
  const name = tool("capabilities");

  const { inputRequests, requestState } = (await send("tools/call", { name })).result;
  expect(Object.keys(inputRequests)).toEqual(["capital_question"]);
  const inputResponses = { capital_question: SAMPLE, user_name: accept({ name: "Not the person" }) };
  const { result: pending } = await send("tools/call", { name, requestState, inputResponses });
  expect(pending.content[0].text).toMatch(/PENDING[^]*fairlead answer[^]*What is your name/);

  await runtime.answer(pending["_meta"]["fairlead/call"].waits[0].id, { name: "Ann" });
  const { result } = await send("tools/call", { name });
  expect(result.content[0].text).toMatch(/Paris.*"Ann"/);
});

test("a client that lacks sampling is told which capability the server needs", async () => {
  const send = await (await exhibit()).sender("ann", FORMS);
  const { error } = await send("tools/call", { name: tool("sampling") });
  expect(error).toMatchObject({ code: -32_021, data: { requiredCapabilities: { sampling: {} } } });
});

test("request state holds for one principal and one request, outlives a restart, and is acted on once", async () => {
  const store = join(tempFolder(), "store.db");
  const settings = { store, policy: { default: "allow" }, overrides: { "s__test_*": { effect: "write" } } };
  const { s, ...before } = await exhibit(settings);
  const call = { name: tool("request_state"), arguments: { n: 1 } };
  const { requestState } = (await (await before.sender("ann", FORMS))("tools/call", call)).result;
  await before.server.close();
  await before.runtime.close();

  const { sender } = await gatewayTo({ s }, settings);
  const [ann, bob] = [await sender("ann", FORMS), await sender("bob", FORMS)];
  const retry = { ...call, requestState, inputResponses: { confirm: { action: "cancel" } } };
  const refused = [
    await bob("tools/call", retry),
    await ann("tools/call", { ...retry, arguments: { n: 2 } }),
    await ann("tools/call", { ...retry, name: tool("tampered_state") }),
    await ann("tools/call", { ...retry, requestState: requestState.slice(0, -1) }),
    await ann("tools/call", { ...retry, requestState: "last" }),
  ];
  expect(refused.map(({ error }) => error?.data.reason)).toEqual(refused.map(() => "invalid_request_state"));
  const malformed = await ann("tools/call", { ...retry, inputResponses: { confirm: { action: "maybe" } } });
  expect(JSON.stringify(malformed)).toContain("The answer is invalid");
  expect((await ann("tools/call", { ...retry, inputResponses: {} })).result.requestState).toBe(requestState);
  expect(s.count("tools/call")).toBe(1);

  for (const { result } of [await ann("tools/call", retry), await ann("tools/call", retry)])
    expect(result.content[0].text).toBe('state-ok {"confirm":{"action":"cancel"}}');
  expect(s.count("tools/call")).toBe(2);
});

test("a client cannot answer an approval, and is asked the server's question once a person has", async () => {
  const { s, sender, runtime } = await exhibit({ policy: { ask: ["s__*"] } });
  const send = await sender("ann", FORMS);
  const name = tool("elicitation");

  const { run, waits } = (await send("tools/call", { name })).result["_meta"]["fairlead/call"];
  const [{ id }] = waits;
  const inputResponses = { [id]: accept({}), answer: accept({}) };
  expect((await send("tools/call", { name, inputResponses, requestState: `${run}.${id}` })).error.code).toBe(-32_602);
  expect((await send("tools/call", { name, inputResponses })).result.content[0].text).toContain("PENDING");
  expect(s.count("tools/call")).toBe(0);

  await runtime.approve(id);
  const { requestState } = (await send("tools/call", { name })).result;
  const answered = { name, requestState, inputResponses: { user_name: accept({ name: "Ann" }) } };
  expect((await send("tools/call", answered)).result.content[0].text).toContain("Ann");
});

test("a task shows the server's question, and takes its answer from its own principal alone", async () => {
  const { sender, runtime } = await exhibit({ policy: { ask: ["s__*"] } });
  const capabilities = { ...FORMS, extensions: { "io.modelcontextprotocol/tasks": {} } };
  const [ann, bob] = [await sender("ann", capabilities), await sender("bob", capabilities)];
  const { taskId } = (await ann("tools/call", { name: tool("elicitation") })).result;
  await runtime.approve(taskId);

  const { status, inputRequests } = (await ann("tasks/get", { taskId })).result;
  expect(status).toBe("input_required");
  const update = (name: string) => ({ taskId, inputResponses: { [Object.keys(inputRequests)[0]]: accept({ name }) } });
  expect((await bob("tasks/update", update("Bob"))).error).toBeDefined();
  await ann("tasks/update", update("Ann"));
  await expect.poll(async () => (await ann("tasks/get", { taskId })).result.result?.content[0].text).toContain("Ann");
});

test("an older client over HTTP cannot be asked, so the question waits for a person", async () => {
  const client = await (
    await exhibit()
  ).connect("ann", { capabilities: FORMS, versionNegotiation: { mode: "legacy" } });
  const { content } = await client.callTool({ name: tool("elicitation") });
  expect(content[0].text).toMatch(/PENDING[^]*fairlead answer/);
});
