import { describe, expect, test, vi } from "vitest";
import { delimit } from "../../src/core/labels.ts";
import { manualClock } from "../support/runs.ts";
import { working } from "../workspace/support.ts";
import { canConfine, session, sh, site, sleeper } from "./support.ts";

describe.runIf(canConfine).each(["bubblewrap", "host"])("on %s, the whole process tree ends", (backend) => {
  async function busy(options = {}) {
    const { command, count } = sleeper();
    const turns = [
      sh(`setsid nohup ${command} >/dev/null 2>&1 &`),
      sh(`trap '' TERM; echo half > made; (${command} &); ${command} | cat`, { timeoutMs: 600_000 }),
    ];
    const made = await working(turns, { builtins: { sandbox: { backend } }, policy: { default: "allow" }, ...options });
    const run = made.start();
    await vi.waitUntil(() => count() === 3, 30_000);
    return { ...made, run, count };
  }

  test("with a cancel, and what the command had done can be undone", async () => {
    const { runtime, run, count, read } = await busy();
    expect(await runtime.cancel("last")).toMatchObject({ cause: "cancelled" });
    const { unsettled } = await run;
    expect([count(), read("made")]).toEqual([0, "half\n"]);
    // On the host a command is a write, so one that was cut short is unknown.
    expect(unsettled).toHaveLength(backend === "host" ? 1 : 0);
    for (const { id } of unsettled) await runtime.settle(id, { happened: true });
    await runtime.undo("last");
    expect(() => read("made")).toThrow("ENOENT");
  });

  test("with the run's time limit", async () => {
    const clock = manualClock();
    const { run, count } = await busy({ limits: { seconds: 60 }, runtime: { clock } });
    await clock.advance(61_000);
    expect(await run).toMatchObject({ status: "stopped", cause: "seconds" });
    expect(count()).toBe(0);
  });
});

describe.runIf(canConfine)("connections", () => {
  test("are journaled, and a refused host is named with the way to allow it", async () => {
    const [listed, other] = [await site(), await site()];
    const { said, facts } = await session([`curl -s ${listed.url}`, `curl -sf ${other.url}`], {
      builtins: { sandbox: { allowedHosts: [listed.host] } },
    });
    expect(said[0]).toBe(delimit("page\n[Exit code 0]"));
    expect(said[1]).toContain(`[The connection to ${other.host} was refused.`);
    expect(said[1]).toContain(`"allowedHosts": ["${other.host}"]`);
    expect(await facts("egress")).toMatchObject([
      { port: listed.port, allowed: true },
      { port: other.port, allowed: false },
    ]);
    expect(other.requests).toEqual([]);
  });

  test("carry a credential that the shell and the journal never hold", async () => {
    const { host, url, requests } = await site();
    const sandbox = { allowedHosts: [host], credentials: { [host]: { authorization: "Bearer made-up-token" } } };
    const { runtime } = await session([`curl -sv ${url}; env`], { builtins: { sandbox } });
    expect(requests[0].headers.authorization).toBe("Bearer made-up-token");
    expect(JSON.stringify(await runtime.audit.events("last"))).not.toMatch(/made-up-token|redacted/i);
  });

  test("that are refused again and again stop the run, in the middle of a command", async () => {
    const { url, requests } = await site();
    const { command, count } = sleeper();
    const { run } = await session([`${command} & while :; do curl -s ${url}; done`], { limits: { denials: 3 } });
    expect(run).toMatchObject({ status: "stopped", cause: "denials" });
    expect([count(), requests]).toEqual([0, []]);
  });
});

test("commands that are denied again and again stop the run", async () => {
  const { run } = await session(["git push a", "git push b", "git push c"], {
    policy: { deny: ["shell(git push *)"] },
    limits: { denials: 2 },
  });
  expect(run).toMatchObject({ status: "stopped", cause: "denials" });
});
