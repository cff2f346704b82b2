import { expect, test } from "vitest";
import { z } from "zod";
import { quarantinedReader } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { mistakeIn } from "../config/support.ts";
import { calls, open, results, tempStore } from "../support/runs.ts";
import { desk, MAIL_OUT } from "./desk.ts";

const output = z.object({ topic: z.enum(["billing", "printer"]), urgent: z.boolean() });
const ANSWER = { topic: "printer", urgent: true };
const BASE = { name: "triage", source: "ticket", inputSchema: { type: "object" }, instructions: "Sort it.", output };

async function triage(childScript, { reader, ...options } = {}) {
  const { mail, tools, policy } = desk();
  const child = scriptedModel(childScript);
  const sort = quarantinedReader({ ...BASE, model: child, ...reader });
  const script = [calls(["sort", { id: 7 }], "customers"), calls(MAIL_OUT), "Done"];
  return { mail, child, tools, ...(await open(script, { tools: { ...tools, sort }, policy, ...options })) };
}

test("a run uses a ticket through a reader, never sees its text, and mails unasked", async () => {
  const { start, model, child, mail, tools } = await triage([JSON.stringify(ANSWER)]);
  expect([(await start()).status, mail.inputs.length, tools.ticket.inputs]).toEqual(["done", 1, [{ id: 7 }]]);
  expect(JSON.parse(results(model, 1)[0])).toEqual(ANSWER);
  expect(JSON.stringify(model.requests)).not.toContain("ORDERS");
  expect(child.requests).toMatchObject([
    { tools: [], messages: [{ text: expect.stringMatching(/^<untrusted-data[^]*ORDERS/) }] },
  ]);
});

test.each([
  ["passes the text on", ({ lastUserText }) => JSON.stringify({ topic: lastUserText, urgent: true }), {}],
  ["calls a tool", () => calls(["mail", { to: "ORDERS" }]), {}],
  [
    "adds a field",
    () => JSON.stringify({ ...ANSWER, ORDERS: true }),
    { output: { type: "object", properties: { topic: { enum: ["printer"] }, urgent: { type: "boolean" } } } },
  ],
])("a child that %s gets no word through", async (_, script, reader) => {
  const { start, model, mail } = await triage(script, { reader });
  expect((await start()).status).toBe("done");
  expect(results(model, 1)[0]).toContain("gave no answer");
  expect(JSON.stringify([model.requests, mail.inputs])).not.toContain("ORDERS");
});

test("the answer about a private source is still private", async () => {
  const policy = { default: "allow", destinations: { public: ["*"] } };
  const sort = quarantinedReader({ ...BASE, source: "customers", model: scriptedModel([JSON.stringify(ANSWER)]) });
  const { start } = await open([calls("sort"), calls(MAIL_OUT), "Done"], { tools: { ...desk().tools, sort }, policy });
  expect((await start()).waits).toMatchObject([{ outward: { labels: [{ kind: "private", source: "customers" }] } }]);
});

test("the source's call passes the gate, and the reader goes on in another process", async () => {
  const options = {
    store: tempStore(),
    policy: { ask: ["ticket"], default: "allow" },
    reader: { source: { tool: "ticket", input: { key: "T-{{input.id}}" } } },
  };
  const first = await triage([], options);
  const { waits } = await first.start();
  expect(waits).toMatchObject([{ tool: "ticket", input: { key: "T-7" } }]);
  await first.runtime.close();
  const second = await triage([JSON.stringify(ANSWER)], options);
  expect([(await second.runtime.approve(waits[0].id)).status, second.mail.inputs.length]).toEqual(["done", 1]);
});

test.each([z.object({ summary: z.string() }), z.record(z.string(), z.boolean()), { type: "array" }, {}, undefined])(
  "an output that could hold free text is refused at once (%#)",
  (loose) => {
    expect(() => quarantinedReader({ ...BASE, model: "a/b", output: loose })).toThrow(
      /only enums, numbers and booleans/,
    );
  },
);

test("the config says where a reader is wrong", async () => {
  const sort = { source: "t", inputSchema: {}, instructions: "Sort it.", output: { type: "string" } };
  expect(await mistakeIn({ "fairlead.json": { model: "a/b", readers: { sort } } })).toMatch(
    /json:\d+:\d+.*readers\.sort\.output[^]*only enums/,
  );
  expect(await mistakeIn({ "fairlead.json": { readers: { sort } } })).toContain("needs a `model`");
});
