import { once } from "node:events";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { createRuntime } from "../../src/index.ts";
import { Project, REFUND, shop } from "../cli/project.ts";
import { isFull } from "../support/mode.ts";
import { fromGitHub, SECRET, settled } from "./support.ts";

const webhook = { scheme: "github", secret: "${HOOK_SECRET}" };

test(
  "1,000 events, each sent twice, with a SIGKILL in the middle: one run for each",
  { timeout: 240_000 },
  async () => {
    const project = new Project();
    const triggers = { hook: { webhook, concurrency: 16 } };
    const testing = JSON.stringify(new URL("../../src/testing/scripted-model.ts", import.meta.url).href);
    project.write(
      "fairlead.config.mts",
      `import { scriptedModel } from ${testing};\nexport default { model: scriptedModel(() => "Done"), agentsMd: false, triggers: ${JSON.stringify(triggers)} };`,
    );
    project.env.HOOK_SECRET = SECRET;
    const start = async () => {
      const { child, result } = project.start("serve", "--port", "0", "--json");
      let printed = "";
      while (!printed.trimEnd().endsWith("}")) printed += (await once(child.stdout, "data"))[0];
      return { child, result, url: `${JSON.parse(printed).url}/hooks/hook` };
    };
    const acknowledged = new Set();
    const send = (url, ids, afterEach = () => {}) => {
      const queue = ids.values();
      const sender = async () => {
        for (const id of queue) {
          const response = await fetch(url, await fromGitHub(id, "push", { id })).catch(() => {});
          if (!response) return;
          if (response.ok) acknowledged.add(id);
          await response.body.cancel().catch(() => {});
          afterEach();
        }
      };
      return Promise.all(Array.from({ length: 32 }, sender));
    };
    const ids = Array.from({ length: 1000 }, (_, n) => `ev${n}`);

    const first = await start();
    const twice = ids.flatMap((id) => [id, id]);
    await send(first.url, twice, () => acknowledged.size >= 500 && first.child.kill("SIGKILL"));
    await first.result;
    const before = new Set(acknowledged);
    const store = project.path(".fairlead/fairlead.db");
    await using runtime = await createRuntime({ store, triggers: { hook: {} } });
    const [{ pending, working }] = await runtime.triggers.list();
    expect([before.size < 1000, pending + working > 0]).toEqual([true, true]);

    // Most of what was acknowledged is never sent again, so only the store can have kept it.
    const again = ids.filter((id, n) => !before.has(id) || n % 5 === 0);
    await send(
      (await start()).url,
      again.flatMap((id) => [id, id]),
    );
    const deliveries = await settled(runtime.triggers);
    const runs = await runtime.list({ limit: 5000 });
    const heard = [];
    for (const { id } of runs)
      for (const event of await runtime.internals.host.store.read(id))
        if (event.type === "message.received") heard.push(/"id":"(ev\d+)"/.exec(event.text)[1]);
    expect([acknowledged.size, runs.length, heard.length, new Set(heard)]).toEqual([1000, 1000, 1000, new Set(ids)]);
    expect(new Set([...runs, ...deliveries].map(({ status }) => status))).toEqual(new Set(["done", "handled"]));
  },
);

test.each([
  [
    "{ schedule: { cron: '0 9 * *' }, prompt: Go }",
    /fairlead.yaml:3:\d+.*triggers.hook.schedule.*not a cron expression/s,
  ],
  ["{ agent: deafult }", /Closest: `default`/],
  ["{ webhook: { scheme: github } }", /secret/],
  ["{ webhook: { scheme: github, secret: abcdefgh, header: X } }", /fixes this/],
  ["{ prompt: '${NOT_SET}' }", /NOT_SET is not set/],
])("the config's trigger %s is refused", async (trigger, message) => {
  const project = new Project();
  project.write("fairlead.yaml", `model: ollama/m\ntriggers:\n  hook: ${trigger}\n`);
  await expect(loadConfig({ cwd: project.dir, env: {} })).rejects.toThrow(message);
});

test("a secret that is not set stops the server, and no other command", async () => {
  const triggers = {
    hook: { webhook },
    daily: { schedule: { cron: "0 9 * * *", timezone: "Asia/Tokyo" }, prompt: "Go" },
  };
  const { project } = await shop(REFUND, { triggers });
  const [served, listed] = await Promise.all([project.run("serve", "--port", "0"), project.run("triggers")]);
  expect([served.code, served.stderr]).toEqual([2, expect.stringContaining("HOOK_SECRET is not set")]);
  expect(listed.stdout).toMatch(/POST \/hooks\/hook[^]*next \d{4}-\d\d-\d\d 09:00, /);
  expect(project.has(".fairlead")).toBe(false);
});

test.runIf(isFull)("an event is fired by hand, listed, shown and replayed, with no server", async () => {
  const { project } = await shop(REFUND, { triggers: { hook: { events: ["order"], key: "order" } } });
  project.write("event.json", Buffer.from('\ufeff{\r\n  "order": "1042\\u001b[2J"\r\n}\r\n', "utf16le"));
  const fire = ["triggers", "fire", "hook", "--payload", "event.json", "--id", "e1"];
  const run = await project.json(3, ...fire);
  expect(await project.json(3, ...fire)).toMatchObject({ id: run.id, waits: run.waits });
  await project.json(0, "approve", "last");
  expect(await project.json(0, "triggers", "fire", "hook", "--filter")).toMatchObject({ status: "ignored" });
  const [, delivery] = await project.json(0, "triggers", "deliveries");
  for (const args of [[], ["show", delivery.id]]) {
    const { stdout } = await project.run("triggers", ...args);
    expect([stdout.includes("1042"), stdout.includes("\u001b")]).toEqual([true, false]);
  }
  expect(await project.json(0, "triggers", "replay", delivery.id)).toMatchObject({ id: run.id, status: "done" });
  expect(project.effects).toHaveLength(1);
  for (const [text, problem] of [
    ["{ order: 1 }", "not valid JSON"],
    ["// Exported\n{}", "not valid JSON"],
    ["", "is empty"],
  ]) {
    project.write("event.json", text);
    expect((await project.json(2, ...fire)).error.message).toContain(problem);
  }
});
