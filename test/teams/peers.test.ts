import * as fc from "fast-check";
import { expect, test } from "vitest";
import { peers } from "../../src/index.ts";
import { calls, open, spy, tempStore } from "../support/runs.ts";
import { lastText, member } from "./support.ts";

const turn = (result, ...messages) =>
  JSON.stringify({ result, messages: messages.map(([to, text, awaitsReply = false]) => ({ to, text, awaitsReply })) });

async function teamOf(agents, { store, ...options } = {}) {
  const members = Object.fromEntries(agents.map((agent) => [agent.name, { agent, role: `The ${agent.name}` }]));
  const { runtime } = await open([], { store, tools: { team: peers({ members, ...options }) }, handOver: "team" });
  return { runtime, start: () => runtime.run("desk", "Write a note") };
}

function newsroom() {
  const publish = spy();
  const writer = member("writer", [
    turn("draft", ["critic", "Is it good?", true], ["printer", "Get ready"]),
    turn("final"),
  ]);
  const critic = member("critic", [turn("read", ["writer", "Shorter, please"])]);
  const printer = member("printer", [calls("publish"), turn("ready")], { tools: { publish } });
  return { writer, critic, printer, publish, all: [writer, critic, printer] };
}

test("peers write to one another, go on while one waits for a person, outlast a restart, and end when all are idle", async () => {
  const store = tempStore();
  const before = newsroom();
  const { waits } = await (await teamOf(before.all, { store })).start();
  expect(waits).toMatchObject([{ tool: "publish", origin: ["desk", "printer"] }]);
  expect(lastText(before.critic)).toMatch(/^From writer, who awaits your reply:\n<untrusted-data.*Is it good\?/s);
  expect(before.writer.model.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
  expect(before.writer.model.requests[0].instructions).toContain("- critic: The critic");

  const after = newsroom();
  const run = await (await teamOf(after.all, { store })).runtime.approve(waits[0].id);
  expect(run).toMatchObject({
    text: "final",
    output: { ending: "idle", messages: 3, results: { critic: "read", printer: "ready" } },
  });
  expect(after.all.map(({ model }) => model.requests.length)).toEqual([0, 0, 1]);
});

test("peers that wait on each other end cleanly, and say who waits on whom", async () => {
  const ann = member("ann", [turn("half", ["bob", "Yours first", true]), turn("")]);
  const bob = member("bob", [turn("", ["cy", "Yours first", true])]);
  const cy = member("cy", [turn("", ["ann", "Yours first", true])]);
  const run = await (await teamOf([ann, bob, cy])).start();
  expect(run).toMatchObject({ status: "done", output: { result: "half", ending: "waiting" } });
  expect(run.text).toBe("half\n[They stopped while waiting on each other: ann on bob; bob on cy; cy on ann]");
});

test("whoever waits on a peer that fails is told, and the lead's failure is the team's", async () => {
  const ann = member("ann", [turn("", ["bob", "Help", true]), turn("Did it myself")]);
  const bob = member("bob", () => Promise.reject(new Error("Down.")));
  expect((await (await teamOf([ann, bob], { maxMessages: 1 })).start()).output).toMatchObject({
    messages: 1,
    result: "Did it myself",
    ending: "idle",
    failed: [{ peer: "bob" }],
  });
  expect(lastText(ann)).toContain("It has failed");
  expect((await (await teamOf([ann, bob], { lead: "bob" })).start()).reason).toContain(
    "The team's lead, `bob`, did not finish",
  );
});

test("no turn starts after the lead has failed", async () => {
  const ann = member("ann", ({ step }) => (step === 0 ? turn("", ["bob", "Go"]) : Promise.reject(new Error("Down."))));
  const bob = member("bob", ({ step }) => turn("", ["cy", "Ping"], ...(step === 0 ? [["ann", "Hi"]] : [])));
  const cy = member("cy", () => turn("", ["bob", "Pong"]));
  expect((await (await teamOf([ann, bob, cy])).start()).status).toBe("failed");
  expect(bob.model.requests.length).toBeLessThan(4);
});

test("the agent that hands over to a team can be one of its members", async () => {
  const team = peers({ members: { writer: { agent: "desk" }, critic: { agent: "desk" } } });
  const { start } = await open([turn("Done")], { tools: { team }, handOver: "team" });
  expect((await start()).text).toBe("Done");
});

test("however they chatter, each message within the limit is read once and in order, and the team ends", async () => {
  const names = ["ann", "bob", "cy"];
  const chatter = fc.array(fc.array(fc.array(fc.constantFrom(1, 2), { maxLength: 3 }), { maxLength: 5 }), {
    minLength: 3,
    maxLength: 3,
  });
  const property = fc.asyncProperty(chatter, fc.integer({ min: 1, max: 12 }), async (scripts, maxMessages) => {
    const written = [];
    const agents = names.map((name, place) =>
      member(name, ({ step }) => {
        const letters = (scripts[place][step] ?? []).map((hop) => [
          names[(place + hop) % 3],
          `${name}#${written.push(name)}.`,
        ]);
        return turn("", ...letters);
      }),
    );
    const { output } = await (await teamOf(agents, { maxMessages })).start();
    const read = agents.map(({ model }) =>
      (model.requests.at(-1)?.messages ?? []).flatMap(
        ({ role, text }) => (role === "user" && text.match(/\w+#\d+/g)) || [],
      ),
    );
    expect([read.flat().length, new Set(read.flat()).size]).toEqual([output.messages, output.messages]);
    expect([output.messages, output.ending]).toEqual(
      written.length > maxMessages ? [maxMessages, "limit"] : [written.length, "idle"],
    );
    for (const letters of read.flatMap((each) =>
      Object.values(Object.groupBy(each, (letter) => letter.split("#")[0])),
    )) {
      const numbers = letters.map((letter) => Number(letter.split("#")[1]));
      expect(numbers).toEqual(numbers.toSorted((a, b) => a - b));
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 30 });
});
