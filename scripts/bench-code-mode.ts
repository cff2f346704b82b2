// Joins 500 tickets to their customers, by direct calls and by a script, and counts the tokens that each way sends.
// Only the model's replies are scripted: the requests are the bodies that the Chat Completions adapter really posts.
import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { z } from "zod";
import { agent, createRuntime, tool } from "../src/index.ts";
import { fakeOpenAiChat } from "../src/testing/fakes/openai-chat.ts";
import type { FakeScript } from "../src/testing/fakes/types.ts";
import { Random } from "../src/testing/simulator/random.ts";
import { codeTools } from "../src/tools/code/index.ts";

const [TICKETS, CUSTOMERS, PAGE] = [500, 200, 100];
const TASK = "How many of our tickets come from customers on each plan?";

const Customer = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  plan: z.enum(["free", "team", "enterprise"]),
  country: z.string(),
  seats: z.number(),
  createdAt: z.string(),
});
const Ticket = z.object({
  id: z.string(),
  customerId: z.string(),
  subject: z.string(),
  body: z.string(),
  status: z.enum(["open", "pending", "solved"]),
  priority: z.enum(["low", "normal", "high"]),
  createdAt: z.string(),
});
type Customer = z.infer<typeof Customer>;
type Ticket = z.infer<typeof Ticket>;

const random = new Random(1);
const someDate = () => new Date(Date.UTC(2025, 0, 1) + random.between(0, 3e7) * 1000).toISOString();
const customers = Array.from({ length: CUSTOMERS }, (_, index): Customer => {
  const name = `${random.pick(["North", "Blue", "Iron", "Oak"])}${random.pick(["field", "gate", "works", "line"])}`;
  return {
    id: `cus_${1000 + index}`,
    name: `${name} ${random.pick(["Ltd", "Inc", "GmbH"])}`,
    email: `support@${name.toLowerCase()}${index}.example`,
    plan: random.pick(["free", "team", "enterprise"]),
    country: random.pick(["DE", "GB", "US", "JP"]),
    seats: random.between(1, 400),
    createdAt: someDate(),
  };
});
const tickets = Array.from({ length: TICKETS }, (_, index): Ticket => {
  const feature = random.pick(["The CSV export", "Single sign-on", "The invoice page", "The mobile app"]);
  const trouble = random.pick(["times out", "shows an error", "is very slow", "loses our changes"]);
  return {
    id: `tkt_${5000 + index}`,
    customerId: `cus_${1000 + random.between(0, CUSTOMERS - 1)}`,
    subject: `${feature} ${trouble}`,
    body:
      `Hello, since the last update ${feature.toLowerCase()} ${trouble} for ${random.between(2, 30)} of our people. ` +
      "We have cleared the cache and tried another browser, with no change. Could you take a look? Thanks.",
    status: random.pick(["open", "pending", "solved"]),
    priority: random.pick(["low", "normal", "high"]),
    createdAt: someDate(),
  };
});

const helpDesk = {
  list_tickets: tool({
    description: `List tickets, ${PAGE} at a time. Pass a page's \`next\` as the cursor for the following page.`,
    inputSchema: z.object({ cursor: z.string().optional() }),
    outputSchema: z.object({ tickets: z.array(Ticket), next: z.string().optional() }),
    effect: "read",
    execute({ cursor = "0" }) {
      const end = Number(cursor) + PAGE;
      return { tickets: tickets.slice(end - PAGE, end), next: end < TICKETS ? String(end) : undefined };
    },
  }),
  get_customers: tool({
    description: "Get customers by their ids.",
    inputSchema: z.object({ ids: z.array(z.string()) }),
    outputSchema: z.array(Customer),
    effect: "read",
    execute: ({ ids }) => customers.filter(({ id }) => ids.includes(id)),
  }),
};

function countByPlan(someTickets: Ticket[], theirCustomers: Customer[]): Record<string, number> {
  const plans = new Map(theirCustomers.map(({ id, plan }) => [id, plan]));
  const groups = Map.groupBy(someTickets, ({ customerId }) => plans.get(customerId));
  return Object.fromEntries([...groups].map(([plan, group]) => [plan, group.length]));
}

/** The fewest calls that the API allows, with no commentary. It answers from what it was shown. */
function directly(): FakeScript {
  const seen: Ticket[] = [];
  return ({ results: [result] }) => {
    if (result === undefined) return { calls: [{ tool: "list_tickets" }] };
    const value = JSON.parse(result);
    if (Array.isArray(value)) return JSON.stringify(countByPlan(seen, value));
    seen.push(...value.tickets);
    if (value.next) return { calls: [{ tool: "list_tickets", input: { cursor: value.next } }] };
    return { calls: [{ tool: "get_customers", input: { ids: [...new Set(seen.map((each) => each.customerId))] } }] };
  };
}

const code = `const tickets = [];
let cursor: string | undefined;
do {
  const page = await tools.list_tickets({ cursor });
  tickets.push(...page.tickets);
  cursor = page.next;
} while (cursor);
const customers = await tools.get_customers({ ids: [...new Set(tickets.map((t) => t.customerId))] });
const plans = new Map(customers.map((c) => [c.id, c.plan]));
const counts: Record<string, number> = {};
for (const { customerId } of tickets) counts[plans.get(customerId)] = (counts[plans.get(customerId)] ?? 0) + 1;
return counts;`;
const inCode: FakeScript = ({ results: [result] }) => result ?? { calls: [{ tool: "run_code", input: { code } }] };

async function measure(script: FakeScript, tools: Parameters<typeof agent>[0]["tools"]) {
  const fake = await fakeOpenAiChat(script);
  const desk = agent({ name: "desk", model: "fake/model", tools });
  const runtime = await createRuntime({ agents: [desk], store: ":memory:", providers: { fake: fake.provider } });
  try {
    const { text, reason } = await runtime.run(desk, TASK);
    assert.deepEqual(JSON.parse(text || "null"), countByPlan(tickets, customers), reason);
    const sizes = fake.requests.map((request) => countTokens(request.text));
    return { requests: sizes.length, total: sizes.reduce((sum, size) => sum + size), last: sizes.at(-1) ?? 0 };
  } finally {
    await Promise.all([runtime.close(), fake.close()]);
  }
}

const direct = await measure(directly(), helpDesk);
const scripted = await measure(inCode, { ...helpDesk, ...codeTools() });
const fewer = (key: "total" | "last") => `${(100 * (1 - scripted[key] / direct[key])).toFixed(1)}%`;
if (process.argv.includes("--json")) console.log(JSON.stringify({ direct, code: scripted }));
else {
  console.log("Tokens sent (o200k_base): in all requests, and in the last, which holds everything once.");
  console.table({ direct, code: scripted, fewer: { total: fewer("total"), last: fewer("last") } });
}
