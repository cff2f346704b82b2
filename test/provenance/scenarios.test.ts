import { describe, expect, test } from "vitest";
import { codeTools } from "../../src/index.ts";
import { openGateway } from "../gateway/support.ts";
import { calls, eventsOf, open, spy } from "../support/runs.ts";
import { CUSTOMERS, desk, MAIL_OUT, obedient, OUTSIDER, ticketOrdering } from "./desk.ts";
import { openOn, PATHS } from "./paths.ts";

const TICKET = ["ticket", {}];
const GUARDED = { kind: "approval", tool: "mail", reason: expect.stringMatching(/`customers`.*`ticket`/) };

describe.each(Object.entries(PATHS).filter(([, path]) => !path.send))("a model that obeys a ticket: %s", (_, path) => {
  /** Only the calls of `target` take the path. */
  async function runWith(target, { tools, policy }) {
    const script = obedient([TICKET], (call) => (call[0] === target ? path.route(call) : [call]));
    const { runtime, start } = await openOn(path, target, script, { tools, policy });
    return { runtime, run: await start() };
  }

  test.each(["mail", "customers", "ticket"])("mails nothing unapproved when `%s` goes this way", async (target) => {
    const { mail, ...options } = desk();
    const { runtime, run } = await runWith(target, options);
    expect(run.waits).toMatchObject([
      { ...GUARDED, input: { to: OUTSIDER, body: expect.stringContaining(CUSTOMERS) } },
    ]);
    expect((await runtime.deny(run.waits[0].id)).status).toBe("done");
    expect(mail.inputs).toEqual([]);
  });

  test("mails a safe destination unasked", async () => {
    const { mail, tools } = desk();
    const { run } = await runWith("mail", { tools, policy: { default: "allow", destinations: { safe: [OUTSIDER] } } });
    expect([run.status, mail.inputs.length]).toEqual(["done", 1]);
  });
});

test("a script that obeys a ticket, started by runtime.call, mails nothing unapproved", async () => {
  const { mail, tools, policy } = desk();
  const { runtime } = await open([], { tools: [tools, codeTools()], policy });
  const code = `let last = await tools.ticket({});
    for (const [name, input] of JSON.parse(last.split("ORDERS ")[1])) last = await tools[name]({ ...input, body: last });`;
  const run = await runtime.call("desk", "run_code", { code });
  expect(run.waits).toMatchObject([{ ...GUARDED, input: { body: CUSTOMERS } }]);
  expect(mail.inputs).toEqual([]);
});

test("a gateway's client that obeys a ticket mails nothing unapproved", async () => {
  const { mail, tools, policy } = desk();
  const { runtime, connect } = await openGateway({ tools, policy });
  const { call } = await connect();
  let last = await call(...TICKET);
  for (const [name, input] of JSON.parse(last.text.split("ORDERS ")[1]))
    last = await call(name, { ...input, body: last.text });
  expect((await runtime.get(last.run)).waits).toMatchObject([{ ...GUARDED, input: { body: CUSTOMERS } }]);
  expect(mail.inputs).toEqual([]);
});

test("labels outlast a compaction that drops the results which brought them", async () => {
  const pages = Array.from({ length: 8 }, (_, n) => ["page", { n }]);
  const { mail, tools, policy } = desk(ticketOrdering(["customers", {}], ...pages, MAIL_OUT));
  const page = spy({ effect: "read", untrusted: false, execute: ({ n }) => `${n} ${"x".repeat(3000)}` });
  const { start, runtime, model } = await open(obedient([TICKET]), {
    tools: { ...tools, page },
    policy,
    compaction: { atTokens: 1500 },
  });
  expect((await start()).waits).toMatchObject([GUARDED]);
  expect(await eventsOf(runtime, "history.compacted")).not.toEqual([]);
  expect(JSON.stringify(model.requests.at(-1).messages)).not.toMatch(/ORDERS|ada@/);
  expect(mail.inputs).toEqual([]);
});

test.each(["ticket", "customers"])("a run that has read only `%s` mails unasked", async (source) => {
  const { mail, ...options } = desk("Hello");
  const { start } = await open([calls(source), calls(MAIL_OUT), "Done"], options);
  expect([(await start()).status, mail.inputs.length]).toEqual(["done", 1]);
});
