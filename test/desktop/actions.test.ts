import { describe, expect, test } from "vitest";
import { site } from "../shell/support.ts";
import { isFull } from "../support/mode.ts";
import { eventsOf } from "../support/runs.ts";
import { project } from "../workspace/support.ts";
import { ALLOW, hasDesktop, PROBE, probing, readPng, turn } from "./support.ts";

describe.runIf(hasDesktop)("the desktop", () => {
  test("maps a 3840x2160 screen to its screenshot and back, and zooms from the full frame", async () => {
    const made = await probing(
      [
        turn("screenshot", ["screenshot", { region: [1550, 770, 1575, 795] }], ["click", { x: 1999, y: 1124 }]),
        turn([
          "drag",
          {
            path: [
              { x: 218, y: 114 },
              { x: 1000, y: 500 },
            ],
            modifiers: "SHIFT",
          },
        ]),
        turn(["click", { x: 2000, y: 10 }], ["key", { keys: "a" }]),
      ],
      { desktop: { screen: { width: 3840, height: 2160 } }, ...ALLOW },
    );
    await made.start();

    const [whole, zoomed] = made
      .results()
      .slice(0, 2)
      .map(({ images }) => readPng(images[0]));
    expect([whole.width, whole.height, whole.colourAt(218, 114), whole.colourAt(240, 114)]).toEqual([
      2000,
      1125,
      "ff0000",
      "ffffff",
    ]);
    // One pixel of the screen is blurred in the screenshot, and sharp in the zoom.
    expect(whole.colourAt(1563, 782)).toBe("bfbfff");
    expect(zoomed.colourAt((3001 - 2976) * 4, (1501 - 1478) * 4)).toBe("0000ff");

    expect(made.events(/^(press|release|key)/)).toEqual([
      "press 1 3839 2159 0",
      "release 3839 2159",
      "key Shift_L",
      "press 1 419 219 1",
      "release 1920 960",
      "keyup Shift_L",
    ]);
    expect(made.events(/^dragged/).length).toBeGreaterThan(1);
    expect(made.said().slice(2)).toEqual([
      expect.stringContaining("The pointer is at (1999, 1124)."),
      expect.stringContaining("The pointer is at (1000, 500)."),
      expect.stringContaining("(2000, 10) is off the screen. The screenshot is 2000 by 1125"),
      expect.stringContaining("Not executed"),
    ]);
  });

  test.runIf(isFull)("brings a dialog onto the screen and gives it the keys until it closes", async () => {
    const hostile = "$(touch owned) `id` exec; É<|>'\"\\";
    const made = await probing(
      [
        turn(
          ["type", { text: "old" }],
          ["key", { keys: "F2", expect: { title: "Quest" } }],
          ["type", { text: hostile, submit: true }],
          ["type", { text: "new\n", clear: true }],
        ),
      ],
      ALLOW,
    );
    await made.start();
    expect(made.events(/^(answer|place|field)/)).toEqual([`answer ${hostile}`, "place 1080,0", "field new"]);
    expect(made.said()[1]).toContain('Window: "Question"\nOther windows: "Probe"');
  });

  test.runIf(isFull)("carries out each field of the pointer's actions", async () => {
    const made = await probing(
      [
        turn(
          ["click", { x: 600, y: 300, button: "right", modifiers: "ctrl+alt" }],
          ["click", { button: "middle" }],
          ["scroll", { x: 610, y: 310, dy: 220 }],
          ["scroll", { dy: -1, modifiers: "ctrl" }],
          ["mouse", { state: "down" }],
          ["move", { x: 700, y: 400 }],
          ["mouse", { x: 710, y: 410, state: "up" }],
          ["click", { x: 800, y: 500, count: 2 }],
          "move",
        ),
      ],
      ALLOW,
    );
    await made.start();
    expect(made.events(/^(press|release|dragged|double)/)).toEqual([
      "press 3 600 300 12",
      "press 2 600 300 0",
      "press 5 610 310 0",
      "press 5 610 310 0",
      "press 4 610 310 4",
      "press 1 610 310 0",
      "dragged 700 400",
      "dragged 710 410",
      "release 710 410",
      "press 1 800 500 0",
      "release 800 500",
      "double",
      "release 800 500",
    ]);
    expect(made.said().at(-1)).toContain("The pointer is at (800, 500).");
  });

  test.runIf(isFull)("clicks a spot before typing there", async () => {
    const made = await probing([turn(["type", { text: "b" }], ["type", { x: 22, y: 35, text: "a\n" }])], ALLOW);
    await made.start();
    expect(made.events(/^field/)).toEqual(["field ab"]);
  });

  test.runIf(isFull)("presses, repeats and holds keys", async () => {
    const made = await probing(
      [
        turn(
          ["key", { keys: "ARROWLEFT Page_Down", repeat: 2 }],
          ["key", { keys: "CTRL+B" }],
          ["key", { keys: "shift", state: "down" }],
          ["key", { keys: "a" }],
          ["key", { keys: "shift", state: "up" }],
          ["key", { keys: "F13 ß" }],
          ["key", { keys: "z", holdSeconds: 1.2 }],
        ),
      ],
      ALLOW,
    );
    await made.start();
    const keys = made.events(/^key /).map((line) => line.slice(4));
    expect(keys.join(" ")).toMatch(/^Left Next Left Next Control_L b Shift_L A F13 ssharp z( z)+$/);
    expect(made.events().at(-1)).toBe("keyup z");
  });

  test.runIf(isFull)("does not take a click for a success when the expected window never comes", async () => {
    const made = await probing(
      [turn(["click", { x: 600, y: 300, expect: { title: "Saved" } }], "screenshot"), turn(["wait", { seconds: 0.2 }])],
      ALLOW,
    );
    const run = await made.start();
    expect(run.unsettled).toMatchObject([{ tool: "desktop_click" }]);
    expect(made.said()).toEqual([
      expect.stringContaining('No window had "Saved" in its title within 5 s. The windows are: "Probe".'),
      expect.stringContaining("Not executed"),
      'Window: "Probe"',
    ]);
  });

  test.runIf(isFull)("reaches only allowed hosts, and its results carry the workspace's labels", async () => {
    const [allowed, other] = [await site(), await site()];
    const script = `curl -s ${allowed.url} ${other.url}; curl -sm 2 --noproxy '*' ${other.url}; exec wish probe.tcl`;
    const made = await probing([turn("screenshot")], {
      place: project({ "probe.tcl": PROBE, "payroll.csv": "1" }),
      desktop: { command: ["sh", "-c", script] },
      builtins: { sandbox: { allowedHosts: [allowed.host] }, labels: { private: ["payroll.csv"] } },
    });
    await made.start();
    expect([allowed.requests.length, other.requests.length]).toEqual([1, 0]);
    expect(made.said()[0]).toContain(`The connection to ${other.host} was refused`);
    const [started] = await eventsOf(made.runtime, "call.started");
    expect(started.labels).toEqual([{ kind: "untrusted", source: "desktop_screenshot" }]);
    const taken = (await made.facts("labels")).flatMap(({ labels }) => labels);
    expect(taken).toContainEqual(expect.objectContaining({ kind: "private" }));
  });
});
