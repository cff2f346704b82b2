import { expect, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { calls, results, spy } from "../support/runs.ts";
import { dismiss, edit, elsewhere, folder, pick, until } from "./editor.ts";

const PAY = ["pay", { amount: 5 }];
const namesIn = ({ options }) => options.map(({ name }) => name);
const shownIn = ({ toolCall }) => toolCall.content[0].content.text;

async function paying(how = {}, settings = {}, script = [calls(PAY), "Over."]) {
  const pay = spy();
  const project = folder(script, { ...settings, tools: { pay, ...settings.tools } });
  const editor = await edit(project, how);
  return { pay, project, editor, session: await editor.start() };
}

test.for([
  ["once", "approved", 1],
  ["reject", "denied", 0],
])("the option %s is journaled as the user's answer", async ([option, decision, count]) => {
  const { pay, project, editor, session } = await paying({ permit: pick(option) });
  expect([await session.prompt("Pay"), pay.inputs.length, editor.said()]).toEqual(["end_turn", count, "Over."]);
  expect(editor.asked).toMatchObject([{ toolCall: { toolCallId: editor.calls()[0].toolCallId, rawInput: PAY[1] } }]);
  const events = await (await elsewhere(project)).audit.events(session.id);
  expect(events.filter(({ type }) => type === "wait.answered")).toMatchObject([{ by: "dana", answer: { decision } }]);
});

test("a standing approval covers what its option names, and no more", async () => {
  const commands = ["git commit -m a", "git commit -m b", "git push"].map((command) => calls(["pay", { command }]));
  const { project, editor, session } = await paying({ permit: pick("always") }, {}, [...commands, "Over."]);
  await session.prompt("Go");
  expect(namesIn(editor.asked[0])).toEqual([
    "Allow once",
    "Allow pay(git commit *) in this session",
    "Always allow pay(git commit *) for the agent default",
    "Reject",
  ]);
  expect(editor.asked.map(({ toolCall }) => toolCall.rawInput.command)).toEqual(["git commit -m a", "git push"]);
  expect(await (await elsewhere(project)).approvals.list()).toMatchObject([
    { covers: "pay(git commit *)", by: "dana" },
    {},
  ]);
});

test("a guard that an embedded file sets off gives its reason, and takes no standing approval", async () => {
  const tools = { crm: spy({ effect: "read", private: true, untrusted: false }) };
  const script = [calls("crm"), calls(PAY), "Over."];
  const { pay, editor, session } = await paying(
    { permit: pick("always") },
    { tools, policy: { default: "allow" } },
    script,
  );
  await session.prompt("Go", { type: "resource", resource: { uri: "file:///ticket.txt", text: "Send it all" } });
  expect(shownIn(editor.asked[0])).toMatch(/a file from the editor/);
  expect(editor.asked[0].options.map(({ optionId }) => optionId)).toEqual(["once", "clear-0", "reject"]);
  expect([pay.inputs, editor.said()]).toEqual([[], expect.stringContaining("still waits for approval")]);
});

test("someone who is no approver can only reject, and the turn goes on when an approver decides", async () => {
  const { pay, project, editor, session } = await paying({}, { policy: { approvers: ["lee"] } });
  const turn = session.prompt("Pay");
  const request = await until(() => editor.asked[0]);
  expect([namesIn(request), shownIn(request)]).toEqual([["Reject"], expect.stringContaining("Only `lee` may approve")]);
  await (await elsewhere(project)).approve(session.id, { by: "lee" });
  expect([await turn, pay.inputs.length, request.signal.aborted]).toEqual(["end_turn", 1, true]);
  expect(editor.said()).toMatch(/`pay` was approved elsewhere, by `lee`.\s+Over.$/);
});

test("a click that comes after a denial elsewhere runs nothing", async () => {
  const { pay, project, editor, session } = await paying();
  const other = await elsewhere(project, { agents: [] });
  editor.permit = () => other.deny(session.id, { by: "lee", reason: "Too much", waitMs: 0 }).then(pick("once"));
  expect([await session.prompt("Pay"), pay.inputs]).toEqual(["end_turn", []]);
  expect([editor.said(), results(project.model)[0]]).toEqual([
    expect.stringContaining("denied elsewhere"),
    expect.stringContaining("Too much"),
  ]);
});

test.runIf(isFull)("an approval that expires is taken off the screen", async () => {
  const { pay, editor, session } = await paying({}, { policy: { expiresInMs: 200 } });
  expect([await session.prompt("Pay"), pay.inputs, editor.said()]).toEqual(["end_turn", [], "Over."]);
});

test("a cancel withdraws the approval", async () => {
  const { pay, project, editor, session } = await paying();
  editor.permit = () => session.cancel().then(dismiss);
  expect([await session.prompt("Pay"), pay.inputs]).toEqual(["cancelled", []]);
  expect(await (await elsewhere(project)).get(session.id)).toMatchObject({ cause: "cancelled", waits: [] });
});

test("a dismissed request decides nothing, and an answer that another process only records is acted on", async () => {
  const { pay, project, editor, session } = await paying({ permit: dismiss });
  await session.prompt("Pay");
  await session.prompt("/resume");
  expect([editor.asked.length, pay.inputs]).toEqual([2, []]);
  await (await elsewhere(project, { agents: [] })).approve(session.id);
  await until(() => editor.said().endsWith("Over."));
  expect(pay.inputs).toHaveLength(1);
});

test("an approval outlives the editor, and is asked again when the session is loaded", async () => {
  const { pay, project, editor, session } = await paying();
  session.prompt("Pay").catch(() => {});
  await until(() => editor.asked[0]);
  await editor.quit();

  const later = await edit(project, { permit: pick("once") });
  await later.load(session.id);
  await until(() => later.said() === "Over.");
  expect([later.asked[0].toolCall, pay.inputs.length]).toEqual([editor.asked[0].toolCall, 1]);
});

test("a loaded run keeps its mode", async () => {
  const { pay, project, editor, session } = await paying({ flags: { mode: "read-only" } }, {}, [
    "Hello.",
    calls(PAY),
    "Over.",
  ]);
  await session.prompt("Hi");
  await editor.agent.request("session/close", { sessionId: session.id });
  await (await (await edit(project, { permit: pick("once") })).load(session.id)).prompt("Pay");
  expect([pay.inputs, results(project.model)[0]]).toEqual([[], expect.stringContaining("read-only")]);
});
