import { existsSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "fairlead/testing";

const call = (tool, input = {}, text = "") => ({ text, calls: [{ tool, input }] });

/** The turns for a message, by its first word. `rest` is what follows that. */
const PLAYS = {
  Refund: (rest) => [
    call("get_order", { orderId: /\d+/.exec(rest)[0] }, "I will look up the order."),
    call(
      "refund",
      { orderId: /\d+/.exec(rest)[0], amount: 84.5 },
      "The bell arrived cracked, so I will refund **$84.50**.",
    ),
  ],
  Email: () => [
    { calls: ["get_order", "get_customer"].map((tool) => ({ tool, input: { orderId: "1042" } })) },
    call("send_email", {
      to: "claims@courier.example",
      subject: "Damaged parcel",
      body: "Hello,\n\nThe parcel for 4 Quay Lane arrived damaged.\n\nSupport",
    }),
  ],
  Escalate: (rest) => [call("escalate", { brief: `Refund ${rest}` }, "This is one for billing.")],
  Wire: () => [call("wire", { iban: "GB33 BUKB 2020 1555 5555 55", amount: 1250 })],
  Click: () => [call("click", { name: "Void shipment" })],
  Reindex: () => [call("reindex", {}, "Starting on the index.")],
  Audit: (rest) => [call("audit", { count: Number.parseInt(rest) })],
  Ask: () => [call("forms__pick_up")],
  Fix: () => [
    call("read_file", { path: "cart.mjs" }),
    call(
      "edit_file",
      { path: "cart.mjs", oldText: "sum + price", newText: "sum + price * quantity" },
      "It ignores the quantity.",
    ),
    call("shell", { command: "echo 'total,12' > report.csv" }),
  ],
  Plan: (task) => [call("plan", { task })],
  Describe: () => [{ text: "Both parcels arrived broken." }],
  Triage: () => [{ text: "A damaged parcel. This is one for billing." }],
  Sync() {
    if (!existsSync(join(process.env.SCENE, "mended"))) throw new Error("The provider is overloaded.");
    return [{ text: "All in step." }];
  },
  Say: (rest) => [{ text: rest }],
  Note: (rest) => [call("refund", { orderId: "1", amount: 1, note: rest })],
};

/** It plays the next turn for the last message, and then repeats the last results. */
export function playModel(id, usdPerMTok) {
  const model = scriptedModel(
    ({ step, results, lastUserText }) => {
      const [, word = "", rest = ""] = /^(\w+)\W?(.*)/s.exec(lastUserText) ?? [];
      const { messages } = model.requests.at(-1);
      const since = messages.slice(
        messages.findLastIndex(({ role, text }) => role === "user" && text === lastUserText),
      );
      const turn = PLAYS[word]?.(rest)[since.filter(({ role }) => role === "assistant").length];
      const usage = { inputTokens: step === 0 ? 2400 : 300, cacheReadTokens: step === 0 ? 0 : 2400, outputTokens: 90 };
      return { ...(turn ?? { text: `Finished. ${results.join(" ")}` }), usage };
    },
    { id, usdPerMTok },
  );
  return model;
}

const step = (id, title, name, input, after = []) => {
  const isTask = typeof input === "string";
  return { id, title, name, after, kind: isTask ? "agent" : "tool", input: isTask ? input : JSON.stringify(input) };
};

const STEPS = [
  step("bell", "Look up the bell", "get_order", { orderId: "1042" }),
  step("lamp", "Look up the lamp", "get_order", { orderId: "1043" }),
  step("repay_bell", "Refund it in full", "refund", { orderId: "1042", amount: 84.5 }, ["bell"]),
  step("repay_lamp", "Refund what it cost", "refund", { orderId: "1043", amount: "{{output.lamp.total}}" }),
  step("claim", "Word the claim", "worker", "Describe the damage to {{output.bell.item}} and {{output.lamp.item}}"),
  step(
    "notify",
    "Tell the courier",
    "send_email",
    { to: "claims@courier.example", subject: "Damaged parcels", body: "{{output.claim}}" },
    ["repay_bell", "repay_lamp", "bell"],
  ),
];

export const planner = scriptedModel(
  () => JSON.stringify({ steps: STEPS, answer: "Both orders are refunded.", giveUp: null }),
  { id: "scripted/planner", usdPerMTok: { input: 3, output: 15 } },
);
