// What wrote this folder's stores, with version 0.1. Running it with a later version would defeat their purpose.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { systemClock } from "../../../src/runtime/system-clock.ts";
import { fakeAnthropic, fakeGemini, fakeOpenAiChat, fakeOpenAiResponses } from "../../../src/testing/index.ts";
import { program, startPostgres } from "../../support/postgres.ts";
import { openDesk, STORIES } from "./program.ts";

if (!manifest.version.startsWith("0.1.")) throw new Error("Give a later version a folder of its own.");
const here = (name) => join(import.meta.dirname, name);
const folder = mkdtempSync(join(tmpdir(), "fairlead-release-"));
mkdirSync(join(folder, "state"));
writeFileSync(join(folder, "state/machine"), "desk");

/** Leaves a run in each state that one can rest in, and gives what a reader must see. */
async function fill(store) {
  // A day behind, so that the timer is due whenever the store is opened.
  const clock = { ...systemClock, now: () => Date.now() - 86_400_000 };
  const script = [{ reasoning: "First a note.", calls: [{ tool: "note", input: { orderId: "hosted" } }] }, "Noted."];
  const fakes = {
    anthropic: await fakeAnthropic(script),
    chat: await fakeOpenAiChat(script),
    responses: await fakeOpenAiResponses(script),
    gemini: await fakeGemini(script),
  };
  const providers = Object.fromEntries(Object.entries(fakes).map(([name, { provider }]) => [name, provider]));
  const slow = Promise.withResolvers();
  const onSlow = () => (slow.resolve(), new Promise(() => {}));
  const options = { store, stateDir: join(folder, "state"), effects: [], clock };
  const runtime = await openDesk({ ...options, providers, onSlow });

  const ids = { compacted: (await runtime.run("reader", "Read it all")).id };
  for (const story of Object.keys(STORIES).filter((name) => name !== "killed"))
    ids[story] = (await runtime.run("desk", story, story === "limit" ? { limits: { steps: 1 } } : {})).id;
  const bodies = {};
  for (const [name, fake] of Object.entries(fakes)) {
    ids[name] = (await runtime.run(name, "Note it")).id;
    bodies[name] = fake.requests.at(-1).text;
    await fake.close();
  }
  const trusted = await runtime.run("desk", "approval", { principal: { id: "dana" } });
  ids.standing = (await runtime.approve(trusted.waits[0].id, { for: "always", by: "lee" })).id;
  const { token } = await runtime.keys.create({ principal: "dana", roles: ["run"] });
  ids.killed = (await runtime.run("desk", "killed", { waitMs: 0 })).id;
  await slow.promise;
  await runtime.close();

  const idle = await openDesk(options);
  const runs = {};
  for (const [name, id] of Object.entries(ids)) runs[name] = await idle.get(id);
  const delivery = (await idle.triggers.fire("orders", { id: "event-1", payload: { orderId: "1" } })).id;
  const heads = Object.fromEntries((await Array.fromAsync(idle.audit.verify())).map(({ id, head }) => [id, head]));
  await idle.close();
  return { runs, heads, bodies, token, delivery };
}

const postgres = await startPostgres();
try {
  const expected = { sqlite: await fill(join(folder, "fairlead.db")), postgres: await fill(postgres.url) };
  copyFileSync(join(folder, "fairlead.db"), here("sqlite.db"));
  const dump = execFileSync(program("pg_dump"), ["--no-owner", "--no-comments", postgres.url], { encoding: "utf8" });
  writeFileSync(here("postgres.sql"), dump.replace(/^(--.*|\\(un)?restrict .*)?\n/gm, ""));
  writeFileSync(here("expected.json"), `${JSON.stringify(expected)}\n`);
} finally {
  await postgres.close();
  rmSync(folder, { recursive: true });
}
