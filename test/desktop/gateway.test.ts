import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { builtinTools } from "../../src/index.ts";
import { openGateway } from "../gateway/support.ts";
import { isFull } from "../support/mode.ts";
import { project } from "../workspace/support.ts";
import { hasDesktop, marked, PROBE, readPng } from "./support.ts";

test.runIf(hasDesktop && isFull)(
  "through the gateway each principal has its own desktop, sees it before acting, and clicks once for an approval",
  { timeout: 60_000 },
  async () => {
    const place = project({ "probe.tcl": PROBE });
    const mark = randomUUID();
    const { connect, runtime, stop } = await openGateway({
      tools: builtinTools({
        use: ["desktop"],
        workspace: place.at("."),
        stateDir: place.at(".fairlead"),
        desktop: { command: ["wish", "probe.tcl"], env: { PROBE_MARK: mark } },
      }),
      policy: { allow: ["desktop_type"] },
    });
    // Each principal has a workspace of its own, and so a log of its own.
    const logs = () => readdirSync(place.root, { recursive: true }).filter((path) => path.endsWith("events.log"));
    const events = (pattern) => logs().flatMap((path) => place.read(path).match(pattern) ?? []);
    const [dana, eli] = [await connect(), await connect({ as: "eli" })];
    // It may have a desktop in mind that an earlier process showed it.
    expect((await dana.call("desktop_type", { text: "blind" })).text).toContain("Take a screenshot");
    for (const client of [dana, eli]) {
      const { content } = await client.call("desktop_screenshot");
      expect(readPng(content.find(({ type }) => type === "image")).colourAt(410, 210)).toBe("ff0000");
    }
    await dana.call("desktop_type", { text: "ab" });
    await eli.call("desktop_type", { text: "x", submit: true });
    await dana.call("desktop_type", { text: "ab" });
    await dana.call("desktop_type", { text: "c", submit: true });
    expect(logs()).toHaveLength(2);
    expect(events(/^field .*/gm).toSorted()).toEqual(["field ababc", "field x"]);

    const click = () => dana.call("desktop_click", { x: 900, y: 400 });
    await runtime.approve((await click()).wait);
    expect(events(/^press/gm)).toEqual([]);
    expect(await click()).toMatchObject({ status: "ok" });
    await click();
    expect(events(/^press/gm)).toHaveLength(1);

    await stop();
    await runtime.close();
    expect(marked(mark)).toEqual([]);
  },
);
