import { mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { agent, builtinTools, openApiTools } from "../../src/index.ts";
import { gatewayAgent } from "../../src/server/index.ts";
import { hasProgram } from "../support/programs.ts";
import { blocking, calls, eventsOf, open, tempFolder, tempStore, userTexts } from "../support/runs.ts";
import { desk, deskTools, refusal, REST } from "./api-support.ts";
import { startServer } from "./support.ts";

describe("starting", () => {
  test("tools get the principal, the context and a workspace of the run's own", async () => {
    const { ann, runtime, model } = await desk();
    const attachments = [{ mediaType: "image/png", data: "aGk=" }];
    const run = await ann.start({ prompt: "whoami", context: { shop: 7 }, attachments, ...REST });
    expect(run).toMatchObject({ status: "done", agent: "desk", principal: { id: "ann" }, text: "Done." });
    const [{ outcome }] = await eventsOf(runtime, "call.finished");
    expect(outcome.output).toEqual({ principal: { id: "ann" }, context: { shop: 7 }, workspace: run.id });
    expect(model.requests[0].messages[0].images).toEqual(attachments);
    expect(await ann.get(run.id)).toEqual(run);
  });

  test("the reply comes once the input is stored, or when the wait is over, and the run goes on", async () => {
    const slow = blocking({ effect: "read" });
    const { ann } = await desk({ tools: { slow } });
    const first = await ann.start({ prompt: "slow" });
    const second = await ann.start({ prompt: "slow", wait: 0.02 });
    expect([first.status, second.status]).toEqual(["running", "running"]);
    slow.finish("ok");
    for (const { id } of [first, second])
      expect((await Array.fromAsync(ann.stream(id))).at(-1).run.status).toBe("done");
  });

  test("one idempotency key starts one run: raced, across two servers, and after a restart", async () => {
    const store = tempStore();
    const [one, two] = [await desk({ store }), await desk({ store })];
    const request = { prompt: "lose", idempotencyKey: "order 1", ...REST };
    const runs = await Promise.all([one, two, one, two, one, two].map(({ ann }) => ann.start(request)));
    expect(new Set(runs.map(({ id }) => id)).size).toBe(1);
    expect(one.tools.lose.inputs.length + two.tools.lose.inputs.length).toBe(1);
    await Promise.all([one.server.close(), two.server.close()]);

    const { ann, as, tools } = await desk({ store });
    expect(await ann.start(request)).toMatchObject({ id: runs[0].id, status: "done" });
    expect(tools.lose.inputs).toEqual([]);
    await expect(ann.start({ ...request, prompt: "Hi" })).rejects.toMatchObject(refusal(409, "conflict", /new key/));
    expect((await (await as("bob")).start(request)).id).not.toBe(runs[0].id);
  });

  test("limits may only tighten the agent's, or the defaults, unless they are an admin's", async () => {
    const { ann, as } = await desk({ limits: { steps: 3 } });
    const run = await ann.start({ prompt: "whoami", limits: { steps: 1, calls: 5 }, ...REST });
    expect(run).toMatchObject({ status: "stopped", cause: "steps" });
    for (const limits of [{ steps: 4 }, { repeats: 11 }]) {
      const tooLoose = refusal(403, "forbidden", /at most the agent's (3|10)/);
      await expect(ann.start({ prompt: "Hi", limits })).rejects.toMatchObject(tooLoose);
      await expect(ann.resume(run.id, { limits })).rejects.toMatchObject(tooLoose);
      await expect(ann.send(run.id, { message: "Hi", limits })).rejects.toMatchObject(tooLoose);
    }
    expect((await ann.resume(run.id, { limits: { steps: 3 }, ...REST })).status).toBe("done");
    const root = await as("root", "admin");
    expect((await root.start({ prompt: "Hi", limits: { steps: 99 }, ...REST })).status).toBe("done");
  });

  test("bad input is refused with its cause, and starts nothing", async () => {
    const { ann, request, runtime } = await desk();
    const cases = [
      ["POST /v1/runs", {}, /`prompt` is missing/],
      ["POST /v1/runs", { prompt: " " }, /not empty/],
      ["POST /v1/runs", { prompt: 1 }, /`prompt`: expected string/],
      ["POST /v1/runs", { prompt: "Hi", limits: { step: 1 } }, /no `limits.step`. Closest: `steps`/],
      ["POST /v1/runs", { prompt: "Hi", principal: { id: "bob" } }, /no `principal`/],
      ["POST /v1/runs", "null", /expected object/],
      ["POST /v1/runs", '{"prompt":', /malformed/],
      ["POST /v1/runs", '{"prompt":"Hi","context":12345678901234567890}', /cannot be carried exactly/],
      ["POST /v1/runs?wait=61", { prompt: "Hi" }, /`wait`.*60/],
      ["POST /v1/runs?wait=", { prompt: "Hi" }, /`wait`/],
      ["GET /v1/runs?limit=1&limit=2", undefined, /`limit`/],
      ["GET /v1/runs?staus=done", undefined, /Closest: `status`/],
    ];
    for (const [line, body, message] of cases) {
      const response = await request(line, { token: ann.token, body });
      expect({ status: response.status, ...(await response.json()).error }).toEqual(refusal(400, "usage", message));
    }
    const headers = { "content-type": "text/plain" };
    expect((await request("POST /v1/runs", { token: ann.token, body: { prompt: "Hi" }, headers })).status).toBe(400);
    await expect(ann.start({ agent: "dsk", prompt: "Hi" })).rejects.toMatchObject(refusal(404, "not_found", /`desk`/));
    expect(await runtime.list()).toEqual([]);
  });
});

test("lists are filtered and paged, and hold only what the caller may see", async () => {
  const { ann, dana, as } = await desk({ others: [agent({ name: "other" })] });
  const bob = await as("bob");
  const ids = [];
  for (const prompt of ["Hi", "refund", "lose", "survey", "Hi"]) {
    ids.unshift((await ann.start({ prompt, ...REST })).id);
    await bob.start({ prompt: "refund", ...REST });
  }
  const first = await ann.list({ limit: 3 });
  const second = await ann.list({ limit: 2, before: first.next });
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(ids);
  expect(second.next).toBeUndefined();

  const found = async (client, query) => (await client.list(query)).items.map(({ id }) => id);
  expect(await found(ann, { status: "waiting" })).toEqual([ids[1], ids[3]]);
  expect(await found(ann, { hasUnsettled: true })).toEqual([ids[2]]);
  expect(await found(ann, { hasUnsettled: false })).toEqual(ids);
  expect(await found(ann, { agent: "other" })).toEqual([]);
  expect(await found(dana, { principal: "ann" })).toEqual(ids);
  expect(await found(dana)).toHaveLength(10);
  await expect(bob.list({ principal: "ann" })).rejects.toMatchObject({ status: 403 });
  await expect(bob.list({ before: ids[0] })).rejects.toMatchObject({ status: 404 });

  const { items, next } = await ann.waits({ limit: 1 });
  expect(items).toMatchObject([{ kind: "question", rootRunId: ids[1], principal: { id: "ann" } }]);
  expect((await ann.waits({ before: next })).items).toMatchObject([{ kind: "approval", rootRunId: ids[3] }]);
  expect(await dana.getWait(items[0].id)).toEqual(items[0]);
  expect((await dana.waits()).items).toHaveLength(7);
});

describe("acting", () => {
  test("an approval may edit the call, is recorded under its principal, and holds once", async () => {
    const { ann, dana, tools, runtime } = await desk();
    const [wait] = (await ann.start({ prompt: "refund", ...REST })).waits;
    await expect(dana.approve(wait.id, { input: { order: 2 } })).rejects.toMatchObject(
      refusal(400, "usage", /still open/),
    );
    await expect(dana.approve(wait.id, { by: "root" })).rejects.toMatchObject(refusal(400, "usage", /no `by`/));
    await expect(dana.approve(wait.id, { clear: "x.example" })).rejects.toMatchObject(refusal(400, "usage", /cleared/));
    expect((await dana.approve(wait.id, { input: { order: "2" }, ...REST })).status).toBe("done");
    await expect(dana.approve(wait.id)).rejects.toMatchObject(refusal(409, "conflict", /already decided/));
    await expect(dana.getWait(wait.id)).rejects.toMatchObject(refusal(409, "conflict", /no longer open/));
    expect(tools.refund.inputs).toEqual([{ order: "2" }]);
    expect(await eventsOf(runtime, "wait.answered")).toMatchObject([{ by: "dana" }]);
  });

  test("a standing approval covers that principal's later calls, and a rule's approvers hold", async () => {
    const { ann, dana, as } = await desk({ policy: { ask: [{ tool: "refund", approvers: ["dana"] }] } });
    const [wait] = (await ann.start({ prompt: "refund", ...REST })).waits;
    await expect((await as("eve", "approve")).approve(wait.id)).rejects.toMatchObject({ status: 403 });
    await dana.approve(wait.id, { for: "always", when: { order: "1" }, expiresInMs: 60_000, ...REST });
    expect((await ann.start({ prompt: "refund", ...REST })).status).toBe("done");
    expect((await (await as("bob")).start({ prompt: "refund", ...REST })).status).toBe("waiting");
  });

  test("an owner denies, answers, sends a message and cancels", async () => {
    const { ann, model, runtime, tools } = await desk();
    const asking = await ann.start({ prompt: "refund", ...REST });
    expect((await ann.deny(asking.waits[0].id, { reason: "Not now", ...REST })).status).toBe("done");
    expect(JSON.stringify(model.requests.at(-1))).toContain("Not now");

    const [question] = (await ann.send(asking.id, { message: "survey", ...REST })).waits;
    await expect(ann.answer(question.id, {})).rejects.toMatchObject(refusal(400, "usage", /`value` is missing/));
    await expect(ann.answer(question.id, { value: "x" })).rejects.toMatchObject({ status: 400 });
    expect((await ann.answer(question.id, { value: 3, ...REST })).status).toBe("done");
    expect(userTexts(model)).toEqual(["refund", "survey"]);

    const [wait] = (await ann.send(asking.id, { message: "refund", ...REST })).waits;
    await expect(ann.answer(wait.id, { value: true })).rejects.toMatchObject(refusal(400, "usage", /is an approval/));
    expect(await ann.cancel(asking.id, REST)).toMatchObject({ status: "stopped", cause: "cancelled", waits: [] });
    expect(await eventsOf(runtime, "cancel.requested")).toMatchObject([{ by: "ann" }]);
    expect(tools.refund.inputs).toEqual([]);
  });

  test("an undo is previewed, and refused if the run has changed since", async () => {
    const { ann, dana, tools } = await desk({ policy: { allow: ["refund", "lose"] } });
    const { id } = await ann.start({ prompt: "refund", ...REST });
    const stale = await dana.planUndo(id);
    expect(stale.reversals).toMatchObject([{ tool: "refund" }]);
    const { unsettled } = await ann.send(id, { message: "lose", ...REST });
    await expect(dana.undo(id, { digest: stale.digest })).rejects.toMatchObject(refusal(409, "conflict", /changed/));
    expect(tools.refund.undone).toEqual([]);

    expect((await dana.settle(unsettled[0].id, { happened: true })).unsettled).toEqual([]);
    const { undo } = await dana.undo(id, { digest: (await ann.planUndo(id)).digest, ...REST });
    expect(undo).toMatchObject({ reversed: [{ tool: "refund" }], notReversed: [{ tool: "lose" }] });
    expect(tools.refund.undone).toEqual([{ order: "1" }]);
  });

  test("the gateway's agent cannot be started, and its runs are decided like any", async () => {
    const tools = deskTools();
    const { ann, dana, runtime } = await desk({ others: [gatewayAgent({ tools })] });
    await expect(ann.start({ agent: "gateway", prompt: "Hi" })).rejects.toMatchObject({ status: 404 });
    expect((await ann.agents()).items).toEqual([{ name: "desk", limits: {}, canStart: true }]);

    const relay = runtime.internals.relay({ repeatWindowMs: 1000, labelIdleMs: 1000 });
    const call = { agent: "gateway", principal: { id: "ann" }, tool: "refund", input: { order: "1" } };
    const { run } = await relay.call(call, { holdMs: 0 });
    expect((await ann.list({ agent: "gateway" })).items).toMatchObject([{ id: run.id }]);
    expect((await dana.approve(run.waits[0].id, REST)).waits).toMatchObject([{ kind: "caller" }]);
    await relay.call(call, { holdMs: 0 });
    await dana.undo(run.id, REST);
    expect(tools.refund.undone).toEqual([{ order: "1" }]);
  });
});

test("a caller learns who it is, and which tools it has", async () => {
  const { ann, dana } = await desk({ runtime: { principals: { ann: { tools: ["refund"] } } } });
  expect(await ann.me()).toEqual({ principal: { id: "ann" }, roles: ["run"] });
  expect((await ann.tools("desk")).items).toMatchObject([{ name: "refund", effect: "write", action: "ask" }]);
  expect((await dana.tools("desk")).items).toHaveLength(4);
});

test("only an admin is shown this machine's paths and the agent's instructions", async () => {
  const store = tempStore();
  const folder = dirname(store);
  const source = { config: join(folder, "fairlead.json"), cwd: folder };
  const script = () => Promise.reject(new Error(`Cannot read ${folder}/model.bin`));
  const { ann, as } = await desk({ store, script, instructions: "Be thrifty.", runtime: { source } });
  const { id } = await ann.start({ prompt: "Hi", ...REST });
  const shown = async (client) =>
    [await client.get(id), await client.list(), await client.events(id), await Array.fromAsync(client.stream(id))].map(
      (each) => JSON.stringify(each),
    );
  for (const text of await shown(ann)) {
    expect(text).toContain("Cannot read …/model.bin");
    expect(text).not.toMatch(new RegExp(`${folder}|thrifty`));
  }
  const [run, , events] = await shown(await as("root", "admin"));
  expect(run).toContain(folder);
  expect(events).toMatch(/fairlead\.json.*thrifty/);
});

test("nor are instructions shown that changed during a run, before or after a compaction", async () => {
  const store = tempStore();
  const script = ({ lastUserText }) => (lastUserText.includes("Write the summary") ? "" : "word ".repeat(2000));
  const first = await desk({ store, script, instructions: "Be kind." });
  const { id } = await first.ann.start({ prompt: "Hi", ...REST });
  await first.server.close();
  const { ann, as } = await desk({ store, script, instructions: "Be thrifty.", compaction: { atTokens: 8000 } });
  for (let turn = 0; turn < 4; turn++) await ann.send(id, { message: "Go on", ...REST });

  const telling = async (client) => (await client.events(id)).items.filter((e) => /thrifty/.test(JSON.stringify(e)));
  expect(await telling(await as("root", "admin"))).toMatchObject([
    { type: "run.configured" },
    { type: "model.requested", notes: [expect.any(String)] },
    { type: "model.requested", summary: {} },
    { type: "history.compacted" },
  ]);
  expect(await telling(ann)).toEqual([]);
});

test.runIf(hasProgram("git", "apt-get install git"))("only recorded files are served, and as downloads", async () => {
  const root = realpathSync(tempFolder());
  const workspace = join(root, "work");
  mkdirSync(workspace);
  writeFileSync(join(workspace, "old.txt"), "not made by the run");
  const tools = builtinTools({ use: ["files"], workspace, stateDir: join(root, "state") });
  const path = "out/réport 'a'.html";
  const script = [calls(["write_file", { path, content: "<script>1</script>" }]), "Done."];
  const { runtime } = await open(script, { tools });
  const { as } = await startServer({ runtime });
  const ann = await as("ann");
  const { id } = await ann.start({ prompt: "Go", ...REST });

  expect((await ann.artifacts(id)).items).toEqual([{ path, bytes: 18 }]);
  const response = await ann.artifact(id, path);
  expect(await response.text()).toBe("<script>1</script>");
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": "attachment; filename*=UTF-8''r%C3%A9port%20%27a%27.html",
    "x-content-type-options": "nosniff",
  });
  expect(JSON.stringify(await ann.events(id))).not.toContain(root);
  await expect(ann.artifact(id, "old.txt")).rejects.toMatchObject({ status: 404 });
  await expect((await as("bob")).artifact(id, path)).rejects.toMatchObject({ status: 404 });

  const { fact } = (await eventsOf(runtime, "call.recorded")).find((event) => event.fact.type === "checkpoint");
  rmSync(join(fact.root, path));
  symlinkSync(join(workspace, "old.txt"), join(fact.root, path));
  await expect(ann.artifact(id, path)).rejects.toMatchObject(refusal(404, "not_found", /no longer/));
});

test("our own OpenAPI toolset can drive the server from its document", async () => {
  const { url, ann } = await desk();
  const tools = openApiTools("api", { spec: `${url}/openapi.json`, auth: { type: "bearer", token: ann.token } });
  const { runtime } = await open([], { tools, policy: { default: "allow" } });
  const listed = await runtime.tools("desk");
  expect(listed.warnings).toEqual([]);
  expect(listed.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(["api__approve", "api__listRuns"]));
  const { output, reason } = await runtime.call("desk", "api__startRun", { prompt: "Hi", wait: 30 });
  expect(output, reason).toMatchObject({ status: "done", text: "You said: Hi" });
});
