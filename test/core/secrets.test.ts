import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { Secrets } from "../../src/core/secrets.ts";
import { composite } from "../../src/index.ts";
import { calls, open, results, spy, tempStore } from "../support/runs.ts";

const SECRET = 'hunter2/"hunter2"+x';

test("a secret reaches neither the journal nor the model, by any way in", async () => {
  const store = tempStore();
  const seenByCode = [];
  const leak = spy({
    effect: "read",
    description: `Uses ${SECRET}`,
    execute: () => ({
      [SECRET]: [SECRET],
      json: JSON.stringify({ SECRET }),
      url: encodeURIComponent(SECRET),
      basic: btoa(SECRET),
    }),
  });
  const tools = {
    leak,
    fail: spy({
      effect: "read",
      execute: () => Promise.reject(new Error("Refused", { cause: new Error(`bad token ${SECRET}`) })),
    }),
    routine: composite({
      description: "",
      inputSchema: {},
      async execute(_, ctx) {
        seenByCode.push(await ctx.call("leak"), ctx.context);
        return ctx.call("leak", { token: SECRET });
      },
    }),
    send: spy(),
  };
  const options = { store, tools, instructions: `The key is ${SECRET}`, runtime: { secrets: [SECRET] } };
  const { runtime, model } = await open([calls("leak", "fail", "routine", "send"), "done"], options);
  await runtime.run("desk", `My password is ${SECRET}`, { context: { token: SECRET } });
  await expect(runtime.approve("last", { input: { token: SECRET } })).rejects.toThrow(/holds a secret/);
  await runtime.deny("last", `Never send ${SECRET}`);
  await runtime.close();

  expect(results(model).slice(1, 3)).toEqual([
    "Refused: bad token [redacted]",
    expect.stringMatching(/arguments hold a secret/),
  ]);
  expect(seenByCode).toEqual([JSON.parse(results(model)[0]), { token: "[redacted]" }]);
  const files = readdirSync(dirname(store))
    .map((name) => join(dirname(store), name))
    .filter((path) => statSync(path).isFile());
  const everything = JSON.stringify(model.requests) + files.map((path) => readFileSync(path, "latin1")).join("");
  expect(everything).toContain("My password is [redacted]");
  expect(everything).not.toContain("hunter2");
  expect(everything).not.toContain(btoa(SECRET).slice(0, 12));
});

test("the keys of providers and toolsets are secrets, also in the first message", async () => {
  const toolset = { secrets: ["toolset-token"], list: () => ({}) };
  const providers = { local: { api: "openai-chat", baseUrl: "http://127.0.0.1:1/v1", apiKey: "configured-key" } };
  const { runtime } = await open(({ lastUserText }) => lastUserText, {
    tools: toolset,
    runtime: { providers, env: { ANTHROPIC_API_KEY: "ambient-key" } },
  });
  expect((await runtime.run("desk", "configured-key ambient-key toolset-token")).text).toBe(
    "[redacted] [redacted] [redacted]",
  );
});

test("short values are left alone, and a model's own output is never rewritten", async () => {
  const send = spy({ execute: () => "a short one" });
  const script = [calls(["send", { database: "postgres" }]), "I used postgres"];
  const { start, model } = await open(script, {
    tools: { send },
    policy: { default: "allow" },
    runtime: { secrets: ["short", "postgres"] },
  });
  expect((await start()).text).toBe("I used postgres");
  expect(send.inputs).toEqual([{ database: "postgres" }]);
  expect(results(model)).toEqual(["a short one"]);
});

test("nor by way of bytes, a schema's default or a hook's arguments", async () => {
  const key = "sk-live-0123456789";
  const withKey = { tool: "look", input: () => ({ key }), read: () => true };
  const send = spy({
    inputSchema: z.object({ key: z.string().default(key) }),
    execute: () => Buffer.from(`x${key}`),
    undo: withKey,
  });
  const tools = { send, checked: spy({ verify: withKey }), look: spy({ effect: "read" }) };
  const { start, runtime, model } = await open([calls("send", "checked"), "done"], {
    tools,
    policy: { allow: ["checked"] },
    runtime: { secrets: [key] },
  });
  expect((await start()).waits[0].input).toEqual({ key: "[redacted]" });
  await runtime.approve("last");
  await runtime.undo("last");
  expect(send.inputs).toEqual([{ key }]);
  expect(atob(results(model)[0])).toBe("x[redacted]");
  expect(JSON.stringify([model.requests, await runtime.audit.events("last")])).not.toContain(key);
});

test("thousands of long tokens that start alike are each redacted whole", () => {
  const tokens = Array.from({ length: 3000 }, (_, index) => `eyJhbGci${"x".repeat(900 + (index % 7))}.${index}`);
  const secrets = new Secrets();
  for (const token of tokens) secrets.keep(token);
  expect(secrets.redact(`eyJhbGci${tokens[14]}${tokens[2999]} eyJhbGcix`)).toBe(
    "eyJhbGci[redacted][redacted] eyJhbGcix",
  );
});
