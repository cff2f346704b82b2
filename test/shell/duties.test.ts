import { describe, expect, test } from "vitest";
import { calls, userTexts } from "../support/runs.ts";
import { working } from "../workspace/support.ts";
import { canConfine, session, site } from "./support.ts";

const write = (path, content) => calls(["write_file", { path, content }]);

describe.runIf(canConfine)("setup", () => {
  test("runs once, before the model, under an allowlist that the agent does not get", async () => {
    const { host, url, requests } = await site("library");
    const setup = { commands: [`curl -s ${url} >> vendored`], allowedHosts: [host] };
    const { said, runtime, model, read } = await session([`cat vendored; curl -sf ${url}`, "true"], {
      builtins: { sandbox: { setup } },
    });
    expect(said[0]).toMatch(/^library\n[^]*was refused/);
    expect(model.requests[0].tools.map(({ name }) => name)).not.toContain("sandbox_setup");
    await runtime.send("last", "Again");
    expect([read("vendored"), requests.length]).toEqual(["library", 1]);
  });

  test("that fails ends the run before anything is spent, and says where to allow a host", async () => {
    const { host, url } = await site();
    const setup = { commands: [`echo fetching; curl -sf ${url}`, "touch later"] };
    const { start, model, read } = await working([], { builtins: { sandbox: { setup } } });
    const { status, reason } = await start();
    expect([status, model.requests]).toEqual(["failed", []]);
    expect(reason).toMatch(/failed with exit code 22[^]*fetching/);
    expect(reason).toContain(`"setup": { "allowedHosts": ["${host}"] }`);
    expect(() => read("later")).toThrow("ENOENT");
  });
});

describe.runIf(canConfine)("checks", () => {
  test("feed a failure back, and their evidence holds only until the next edit", async () => {
    const turns = ["Early", write("answer", "42"), "Done", "Still done", write("answer", "42!"), "Done again"];
    const { start, runtime, model, facts } = await working(turns, {
      files: { answer: "0" },
      builtins: { checks: ["cat answer; grep -q 42 answer"] },
    });
    const first = await start();
    expect(first).toMatchObject({ status: "done", text: "Done", evidence: [{ passed: true }] });
    expect(userTexts(model).at(-1)).toMatch(/not done[^]*failed with exit code 1\.\n0$/);
    await runtime.send(first.id, "Sure?");
    expect(await facts("evidence")).toMatchObject([{ passed: false }, { passed: true }]);
    const last = await runtime.send(first.id, "Change it");
    expect(await facts("evidence")).toHaveLength(3);
    expect(last.evidence[0].tree).not.toBe(first.evidence[0].tree);
  });

  test("are not swayed by the state of the agent's shell, and stop a run that cannot pass them", async () => {
    const turns = [calls(["shell", { command: "export OK=1" }]), "Done", "Done"];
    const { start } = await working(turns, { builtins: { checks: ['test -n "$OK"'] }, limits: { corrections: 1 } });
    expect(await start()).toMatchObject({ status: "stopped", cause: "corrections", evidence: [{ passed: false }] });
  });

  test("run again when a later one rewrites what an earlier one passed", async () => {
    const checks = ["grep -q good file", "echo bad > file"];
    const { start } = await working([], { files: { file: "good" }, builtins: { checks }, limits: { corrections: 0 } });
    expect(await start()).toMatchObject({ status: "stopped", reason: expect.stringContaining("grep -q good file") });
  });
});
