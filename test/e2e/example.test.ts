import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { inRepository, serve } from "../cli/project.ts";
import { isFull } from "../support/mode.ts";
import { tempFolder } from "../support/runs.ts";

async function node(script, args = [], env = {}) {
  const options = { cwd: tempFolder(), env: { PATH: process.env.PATH, DESK_STATE: tempFolder(), ...env } };
  return (await promisify(execFile)(process.execPath, [inRepository(script), ...args], options)).stdout;
}

const shopLines = (output) => [...output.matchAll(/database, order (.*)\./g)].map(([, line]) => line);
const STORY = [
  "1042 has no refund",
  "1042 has 1 refund, $84.50 paid",
  "1043 has 1 refund, $219.00 paid",
  "1043 has 1 refund, $219.00 reversed",
];

test("the support desk tour waits, approves, survives a kill with one refund, and undoes it", async () => {
  const output = await node("examples/support-desk/demo.ts");
  expect(output).toMatch(/model is SCRIPTED[^]*shop__refund approved by[^]*Killed with SIGKILL/);
  expect(shopLines(output)).toEqual(STORY);
}, 120_000);

test.runIf(isFull)(
  "the same tour runs on a model named with --model",
  async () => {
    const fake = await serve(({ step, lastUserText }) => {
      const orderId = /\d{4}/.exec(lastUserText)[0];
      return step === 0
        ? { calls: [{ tool: "shop__refund", input: { orderId, amount: { 1042: 84.5, 1043: 219 }[orderId] } }] }
        : "Refunded.";
    });
    const output = await node("examples/support-desk/demo.ts", ["--model", "openai/m"], {
      OPENAI_BASE_URL: fake.url,
      OPENAI_API_KEY: "not-a-real-key",
    });
    expect(output).not.toMatch(/scripted/i);
    expect(shopLines(output)).toEqual(STORY);
    expect(fake.requests).toHaveLength(4);
  },
  120_000,
);

test("the README's example is the one in examples/, and prints what the README says", async () => {
  const readme = readFileSync(inRepository("README.md"), "utf8");
  expect(readme).toContain(readFileSync(inRepository("examples/refund.ts"), "utf8"));
  expect(readme).toContain(`\`\`\`text\n${await node("examples/refund.ts")}\`\`\``);
});
