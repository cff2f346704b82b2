import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../src/server/client.ts";
import { inRepository, serve } from "../cli/project.ts";
import { followLink } from "../server/console-support.ts";
import { tempFolder } from "../support/runs.ts";

const REST = { wait: 30 };

/** Starts the demo, and follows the link that it prints. */
async function demo(args = [], env = {}) {
  const script = inRepository("examples/support-desk/demo.ts");
  const child = spawn(process.execPath, [script, "--serve", "--port", "0", ...args], {
    cwd: tempFolder(),
    env: { PATH: process.env.PATH, DESK_STATE: tempFolder(), ...env },
  });
  const closed = once(child, "close");
  const stop = () => (child.kill("SIGINT"), closed);
  onTestFinished(() => stop().then(() => {}));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  await vi.waitUntil(() => output.includes("Ctrl-C") || child.exitCode !== null, { timeout: 90_000 });
  expect(output).toContain("#/sign-in/");
  const [link, url] = /(http\S+)\/console\/#\S+/.exec(output);
  const { body, headers } = await followLink(link);
  const withCookie = (address, init) =>
    fetch(address, { ...init, headers: [...init.headers, ["cookie", headers.cookie]] });
  return { url, output, stop, client: createClient({ url, token: body.token, fetch: withCookie }) };
}

test("the served desk has a history and an approval waiting, holds a conversation, and stops at Ctrl-C", async () => {
  const { url, client, stop } = await demo();
  const { items } = await client.list();
  expect(items).toMatchObject([
    { status: "waiting", waits: [{ tool: "shop__refund", input: { orderId: "1042", amount: 84.5 } }] },
    { status: "done", text: expect.stringMatching(/^The refund was not approved\. It was delivered/) },
    { status: "done", text: "I refunded $62.00 for order 1044." },
    { status: "done", text: expect.stringContaining("Mooring line") },
  ]);
  for (const { usage } of items) expect(usage.usd).toBeGreaterThan(0);
  expect((await client.approve(items[0].waits[0].id, REST)).text).toBe("I refunded $84.50 for order 1042.");

  const { id, text } = await client.start({ prompt: "Hello", ...REST });
  expect(text).toContain("Which is it?");
  const reply = (message) => client.send(id, { message, ...REST });
  expect((await reply("Refund 1042")).text).toBe("Order 1042 has already been refunded.");
  expect((await reply("9999")).text).toContain("There is no order 9999");
  expect((await reply("Thanks")).text).toBe("You are welcome.");
  expect((await reply("1046")).waits).toMatchObject([{ input: { orderId: "1046", amount: 38.75 } }]);

  expect(await stop()).toEqual([0, null]);
  await expect(fetch(`${url}/healthz`)).rejects.toThrow("fetch failed");
}, 120_000);

test("it serves a model named with --model, which may go its own way", async () => {
  const fake = await serve(() => "No.");
  const env = { OPENAI_BASE_URL: fake.url, OPENAI_API_KEY: "not-a-real-key" };
  const { client, output } = await demo(["--model", "openai/m"], env);
  expect(output).toContain("No refund is waiting");
  expect((await client.list()).items.map(({ text }) => text)).toEqual(["No.", "No.", "No.", "No."]);
}, 120_000);
