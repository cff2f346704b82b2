import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { createSandbox } from "../../src/sandbox/create.ts";
import { startProxy } from "../../src/sandbox/egress/proxy.ts";
import { Display } from "../../src/tools/desktop/display.ts";
import { Hands } from "../../src/tools/desktop/hands.ts";
import { launch } from "../../src/tools/desktop/launch.ts";
import { planOf } from "../../src/tools/desktop/plan.ts";
import { Scale } from "../../src/tools/desktop/scale.ts";
import { serve } from "../cli/project.ts";
import { newProject } from "../support/examples.ts";
import { isFull } from "../support/mode.ts";
import { project } from "../workspace/support.ts";
import { ALLOW, hasDesktop, marked, PROBE, probing, turn } from "./support.ts";

const SOON = { timeout: 20_000, interval: 20 };

describe.runIf(hasDesktop)("a desktop", () => {
  test("names the package of a program that is missing", async () => {
    const place = project();
    const linked = spawnSync("sh", ["-c", "mkdir bin; ln -s $(which bash socat Xvfb xkbcomp) bin"], {
      cwd: place.root,
    });
    expect(linked.status).toBe(0);
    const made = await probing([turn("screenshot")], {
      place,
      desktop: { env: { PATH: place.at("bin") + delimiter } },
    });
    expect(await made.start()).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("sudo apt-get install xdotool x11-utils`"),
    });
  });

  test("says that its application is missing, or what it printed before it ended", async () => {
    const missing = await probing([turn("screenshot")], { desktop: { command: ["no-such-editor"] } });
    expect((await missing.start()).reason).toContain("`no-such-editor`, is not on the sandbox's PATH");
    const command = ["sh", "-c", "echo No licence. >&2; kill -SEGV $$"];
    const crashing = await probing([turn("screenshot")], { desktop: { command } });
    await crashing.start();
    expect(crashing.said()[0]).toMatch(/Before it opened a window, probe was ended by SIGSEGV.*No licence\./s);
    expect(crashing.running()).toEqual([]);
  });

  test.runIf(isFull)("reports an exit or a crash, and starts again at the next look", async () => {
    const made = await probing(
      [turn(["key", { keys: "F3" }]), turn("screenshot"), turn(["key", { keys: "F4" }]), turn("screenshot")],
      ALLOW,
    );
    expect((await made.start()).unsettled).toMatchObject([{ input: { keys: "F4" } }]);
    expect(made.said()).toEqual([
      expect.stringContaining("probe exited with code 0"),
      expect.stringContaining("The earlier desktop was lost"),
      expect.stringMatching(/exited with code 3.*The ledger is corrupt\./s),
      expect.stringContaining('Window: "Probe"'),
    ]);
  });

  test.runIf(isFull)("leaves nothing running after a cancel", async () => {
    const made = await probing([turn(["key", { keys: "Left", holdSeconds: 30 }])]);
    const running = made.start();
    await vi.waitUntil(() => made.events().includes("key Left"), SOON);
    expect(made.running()).not.toEqual([]);
    await made.runtime.cancel("last");
    await running;
    expect(made.running()).toEqual([]);
  });

  test.runIf(isFull).each(["bubblewrap", "host"])("on %s leaves nothing running after a SIGKILL", async (backend) => {
    const [place, mark] = [newProject(), randomUUID()];
    const { provider } = await serve([turn(["key", { keys: "Left", holdSeconds: 30 }])]);
    const desktop = { command: ["wish", "probe.tcl"], env: { PROBE_MARK: mark } };
    place.write("probe.tcl", PROBE);
    place.write("fairlead.json", {
      model: "fake/m",
      providers: { fake: provider },
      builtins: ["desktop"],
      desktop,
      sandbox: { backend },
    });
    const { child } = place.start("run", "go");
    await vi.waitUntil(() => place.has("events.log"), SOON);
    expect(marked(mark)).not.toEqual([]);
    child.kill("SIGKILL");
    await vi.waitFor(() => expect(marked(mark)).toEqual([]), SOON);
  });

  test.runIf(isFull)("with no sandbox has a display that needs its cookie, and asks before typing", async () => {
    const made = await probing([turn(["type", { text: "x" }])], { builtins: { sandbox: { backend: "host" } } });
    expect((await made.start()).waits[0].reason).toContain("has no sandbox");
    await made.order("log $::env(DISPLAY) $::env(XAUTHORITY)");
    const [DISPLAY, XAUTHORITY] = made.events()[0].split(" ");
    const connect = (env) => spawnSync("xdotool", ["getmouselocation"], { env: { PATH: process.env.PATH, ...env } });
    expect(DISPLAY).toMatch(/^:\d{5}$/);
    expect(connect({ DISPLAY, XAUTHORITY }).status).toBe(0);
    expect(connect({ DISPLAY }).stderr.toString()).toContain("Authorization required");
  });

  test.runIf(isFull)("lets go of keys and the button when an action is aborted", async () => {
    const place = project({ "probe.tcl": PROBE, "events.log": "" });
    const screen = { width: 800, height: 600 };
    const proxy = await startProxy({ onDecision() {} });
    const setting = { sandbox: createSandbox(), screen, command: ["wish", "probe.tcl"] };
    const channel = await launch(setting, { root: place.root, hidden: [], readOnly: [] }, proxy);
    const logged = (line) => vi.waitUntil(() => readFileSync(place.at("events.log"), "utf8").includes(line), SOON);
    try {
      const display = new Display(channel, screen);
      await vi.waitUntil(async () => (await display.survey(), display.focus()), SOON);
      const [hands, abort] = [new Hands(display), new AbortController()];
      const perform = (step) => hands.perform(planOf(step, new Scale(screen)).gestures, abort.signal);
      await perform({ action: "mouse", state: "down", x: 500, y: 500 });
      const holding = perform({ action: "key", keys: "ctrl+Left", holdSeconds: 30 });
      await logged("key Left");
      abort.abort();
      await expect(holding).rejects.toThrow("aborted");
      await Promise.all(["release 500 500", "keyup Control_L"].map(logged));
      expect(hands.held).toEqual([]);
    } finally {
      await channel.close();
      await proxy.close();
    }
  });
});
