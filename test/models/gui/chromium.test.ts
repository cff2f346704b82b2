import { realpathSync } from "node:fs";
import { expect, test } from "vitest";
import { BLANK_IMAGE } from "../../../src/models/gui/blank.ts";
import { imagesIn } from "../../../src/testing/fakes/images.ts";
import { canBrowse, site, toolsIn } from "../../browser/support.ts";
import { tempFolder } from "../../support/runs.ts";
import { ANTHROPIC, GEMINI, PROVIDERS, SIZE, stage } from "./support.ts";

const box = (left) => `position:absolute;top:20px;height:32px;width:120px;left:${left}px`;
const FORM = `<title>Refunds</title><form method="post" action="/refund">
  <input name="order" aria-label="Order" style="${box(0)}"><button style="${box(600)}">Refund</button></form>`;

test.runIf(canBrowse).each(PROVIDERS)(
  "$api fills in a form in Chromium, and its batch waits before the submit",
  { timeout: 60_000 },
  async (provider) => {
    const { host, origin, hits } = await site({ "/": FORM });
    const input = { url: origin };
    const native = { toolset: provider === ANTHROPIC ? "browser" : undefined, tool: "navigate", input };
    const navigate = provider === ANTHROPIC || provider === GEMINI ? native : { tool: "browser_navigate", input };
    const script = [{ calls: [navigate] }, { calls: [...provider.batch([64, "1042", 640]), ...provider.look] }, "ok"];
    const { tools } = toolsIn(realpathSync(tempFolder()), { hosts: [host], viewport: SIZE });
    const { fake, open } = await stage(provider, script, { tools, policy: {} });
    const runtime = await open();

    const { waits } = await runtime.run("a", "Refund order 1042");
    expect(waits).toMatchObject([{ tool: "browser_click", input: { x: 640, y: 36, on: { name: "Refund" } } }]);
    expect(hits).toEqual(["GET /"]);
    expect((await runtime.approve(waits[0].id)).status).toBe("done");
    expect([hits, fake.refusals]).toEqual([["GET /", "POST /refund order=1042"], []]);

    const { text } = fake.requests.at(-1);
    expect(text).toContain(`${origin}/refund`);
    expect(imagesIn(text).count).toBeGreaterThan(0);
    expect(text).not.toContain(BLANK_IMAGE.data);
  },
);
