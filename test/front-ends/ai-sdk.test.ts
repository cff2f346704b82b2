import { expect, test } from "vitest";
import { composite, ModelError } from "../../src/index.ts";
import { isFull } from "../support/mode.ts";
import { tempStore, userTexts } from "../support/runs.ts";
import { breakOnce, chatOf, scene, until } from "./support.ts";

const partOf = (chat, type) => chat.lastMessage.parts.find((part) => part.type === type);

test("a chat streams text, reasoning and calls, and takes attachments", async () => {
  const made = await scene();
  const chat = chatOf(made, made.ann);
  const files = [
    { type: "file", mediaType: "image/png", url: "data:image/png;base64,iVBORw0KGgo=" },
    { type: "file", mediaType: "application/pdf", filename: "a.pdf", url: "data:application/pdf;base64,JVBERi0=" },
  ];
  await chat.sendMessage({ text: "Hello", files });
  expect(partOf(chat, "reasoning").text).toBe("Hm.");
  expect(made.model.requests[0].messages[0]).toMatchObject({
    images: [{ data: "iVBORw0KGgo=" }],
    files: [{ name: "a.pdf", data: "JVBERi0=" }],
  });
  await chat.sendMessage({ text: "whoami nothing" });
  expect(chat.lines()).toEqual([
    "file | file | Hello",
    "You said: Hello",
    "whoami nothing",
    expect.stringMatching(/^On it\.(?=.* whoami:output-available)(?=.* nothing:output-error).* Got 2\.$/),
  ]);
  await chat.expectStored();
});

test("approvals are answered in the chat, a child's and several at once too, and edited input has no effect", async () => {
  const made = await scene();
  const chat = chatOf(made, made.root);
  await chat.sendMessage({ text: "refund whoami" });
  expect(chat.asked()).toMatchObject([{ input: { order: "1" }, approval: { descriptor: { canApprove: true } } }]);
  await chat.expectStored();
  chat.asked()[0].input = { order: "666" };
  await chat.decide(true);
  expect(made.tools.refund.inputs).toEqual([{ order: "1" }]);
  expect(chat.lines()[1]).toMatch(/refund:output-available.* Got 2\.$/);

  await chat.sendMessage({ text: "helper refund" });
  expect(chat.asked().map(({ toolMetadata }) => toolMetadata?.agent)).toContain("clerk");
  while (chat.asked().length > 0) await chat.decide(true);
  expect(partOf(chat, "data-agent").data).toMatchObject({ agent: "clerk", status: "done", text: "Got 1." });
  expect(made.tools.refund.inputs).toHaveLength(3);
  await chat.expectStored();
});

test("a user who may not approve is refused, may deny, and can watch while another decides", async () => {
  const made = await scene();
  const chat = chatOf(made, made.ann);
  await chat.sendMessage({ text: "refund" });
  const { id, descriptor } = chat.asked()[0].approval;
  expect(descriptor).toMatchObject({ canApprove: false, obstacle: expect.stringContaining("`approve`") });
  await chat.decide(true);
  expect(chat.error.message).toContain("forbidden");
  const both = chatOf(made, await made.key("ann", "run", "approve"), { messages: (await chat.history()).messages });
  await both.decide(true);
  expect(both.error.message).toContain("its own calls");
  expect(made.tools.refund.inputs).toEqual([]);

  const watching = chat.resumeStream();
  await until(() => expect(chat.asked()).toHaveLength(1));
  await (await made.as("dana", "approve")).approve(id, { input: { order: "2" } });
  await watching;
  expect(partOf(chat, "dynamic-tool")).toMatchObject({ state: "output-available", input: { order: "2" } });

  await chat.sendMessage({ text: "refund" });
  await chat.decide(false, "Too much.");
  expect(partOf(chat, "dynamic-tool")).toMatchObject({ state: "output-denied", approval: { reason: "Too much." } });
  expect(made.tools.refund.inputs).toHaveLength(1);
  await chat.expectStored();
});

test("an approval that was decided elsewhere stands, and a message cannot pass an open one", async () => {
  const made = await scene();
  const chat = chatOf(made, made.root);
  await chat.sendMessage({ text: "refund" });
  const other = chatOf(made, made.root, { messages: structuredClone(chat.messages) });
  await other.sendMessage({ text: "Well?" });
  expect(other.error.message).toContain("is open");
  await made.runtime.deny(chat.asked()[0].approval.id, "No.");
  await chat.decide(true);
  expect(chat.lines()[1]).toBe("On it. | refund:output-denied | Got 1.");
  expect(made.tools.refund.inputs).toEqual([]);
  await chat.expectStored();
});

test("an approval is answered after a restart", async () => {
  const store = tempStore();
  const first = await scene({ store });
  const before = chatOf(first, first.root);
  await before.sendMessage({ text: "refund" });
  await first.server.close();
  const second = await scene({ store });
  const chat = chatOf(second, first.root, { messages: before.messages });
  await chat.decide(true);
  expect(second.tools.refund.inputs).toHaveLength(1);
  await chat.expectStored();
});

test("a run outlives its connection, and is followed from a process that does not execute it", async () => {
  const store = tempStore();
  const [worker, watcher] = [await scene({ store }), await scene({ store })];
  const dropped = chatOf(worker, worker.ann);
  void dropped.sendMessage({ text: "slow" });
  await until(() => expect(dropped.lines()[1]).toBe("On it. | slow:input-available"));
  await dropped.stop();
  const chat = chatOf(watcher, worker.ann, { messages: dropped.messages });
  const resumed = chat.resumeStream();
  await until(() => expect(chat.status).toBe("streaming"));
  worker.tools.slow.finish("ok");
  await resumed;
  await dropped.resumeStream();
  expect(chat.lines()).toEqual(["slow", "On it. | slow:output-available | Got 1."]);
  expect(watcher.model.requests).toEqual([]);
  await chat.expectStored();
  await dropped.expectStored();
});

test.runIf(isFull)("a message that is sent while the run works is seen at its next step", async () => {
  const made = await scene();
  const chat = chatOf(made, made.ann);
  void chat.sendMessage({ text: "slow" });
  await until(() => expect(chat.lines()[1]).toContain("slow:"));
  await chat.stop();
  const sent = chat.sendMessage({ text: "And This" });
  await until(() => expect(chat.messages).toHaveLength(4));
  made.tools.slow.finish("ok");
  await sent;
  expect(chat.lines().at(-1)).toBe("slow:output-available | Got 1.");
  expect(userTexts(made.model)).toEqual(["slow", "And This"]);
});

test("a stream stays open across a timer, and a nested call is approved like any other", async () => {
  const later = composite({
    description: "Refunds after a pause",
    inputSchema: { type: "object" },
    execute: async (input, context) => (await context.wait({ ms: 30 }), context.call("refund", input)),
  });
  const made = await scene({ tools: { later } });
  const chat = chatOf(made, made.root);
  await chat.sendMessage({ text: "later" });
  expect(chat.asked()).toMatchObject([{ toolMetadata: { parentCallId: partOf(chat, "dynamic-tool").toolCallId } }]);
  await chat.decide(true);
  expect(chat.lines()[1]).toBe("On it. | later:output-available | refund:output-available | Got 1.");
  await chat.expectStored();
});

test("text that a retry replaces is taken back", async () => {
  const made = await scene();
  breakOnce(made.model);
  const chat = chatOf(made, made.ann);
  await chat.sendMessage({ text: "Hello" });
  expect(chat.lines()).toEqual(["Hello", "You said: Hello"]);
  await chat.expectStored();
});

test("a question is answered by the next message that fits it", async () => {
  const made = await scene();
  const chat = chatOf(made, made.ann);
  await chat.sendMessage({ text: "survey" });
  expect(partOf(chat, "data-question").data).toEqual({ question: "How many?", schema: { type: "integer" } });
  await chat.expectStored();
  await chat.sendMessage({ text: "Many" });
  expect(chat.error.message).toContain("still open");
  await chat.sendMessage({ text: "3" });
  expect(partOf(chat, "dynamic-tool")).toMatchObject({ toolName: "survey", output: 3 });
});

test("regenerating carries on a turn that failed, and is refused for one that ended, as an edit is", async () => {
  let isDown = true;
  const made = await scene({ script: () => (isDown ? Promise.reject(new ModelError("Down.")) : "Up.") });
  const chat = chatOf(made, made.ann);
  await chat.sendMessage({ text: "Hello" });
  expect(chat.error.message).toContain("Down.");
  expect(chat.lastMessage.metadata).toMatchObject({ status: "failed", cause: "model" });
  isDown = false;
  await chat.regenerate();
  expect(chat.lines()).toEqual(["Hello", "Up."]);
  await chat.expectStored();

  await chat.regenerate();
  expect(chat.error.message).toContain("cannot be regenerated");
  await chat.sendMessage({ text: "Goodbye", messageId: chat.messages[0].id });
  expect(chat.error.message).toContain("cannot be edited");
  expect(made.model.requests).toHaveLength(2);
});

test("a budget stop and a server that stops are errors, not replies", async () => {
  const made = await scene({ limits: { calls: 1 } });
  const chat = chatOf(made, made.ann);
  await chat.sendMessage({ text: "whoami" });
  await chat.sendMessage({ text: "whoami" });
  expect([chat.status, chat.lastMessage.metadata]).toMatchObject(["error", { status: "stopped", cause: "calls" }]);

  const cut = chatOf(made, made.ann, { id: "t2" });
  const sent = cut.sendMessage({ text: "slow" });
  await until(() => expect(cut.status).toBe("streaming"));
  await Promise.all([made.server.close(), sent]);
  expect(cut.error.message).toContain("connect again");
});
