import { beforeAll, describe, expect, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { hasProgram } from "../support/programs.ts";
import { faultsOn } from "./faults.ts";
import { furnish, show, viewsOf } from "./gallery.ts";
import { consoleSuite } from "./suite.ts";
import { DESKTOP, PHONE } from "./support.ts";

// Each takes half a minute, so only the full run has all four.
const LOOKS = [
  ["phone", "dark", PHONE],
  ["desktop", "light", DESKTOP],
  ["desktop", "dark", DESKTOP],
  ["phone", "light", PHONE],
].slice(0, isFull ? 4 : 1);

describe.runIf(hasProgram("chromium", "apt-get install chromium") && hasProgram("bwrap", "apt-get install bubblewrap"))(
  "every view",
  () => {
    const suite = consoleSuite({ clears: false });
    let views;
    beforeAll(async () => {
      views = viewsOf(await furnish(suite.scene));
    });

    test.each(LOOKS)(
      "has no serious violation, and fits, at %s width in the %s theme",
      { timeout: 180_000 },
      async (_, colorScheme, viewport) => {
        const stranger = await suite.newPage({ colorScheme, viewport });
        await stranger.goto(suite.scene.url);
        await stranger.getByLabel("API key or token").waitFor();
        const found = await faultsOn(stranger);
        const page = await suite.open("", { colorScheme, viewport });
        for (const view of views) {
          await show(page, suite.scene.url, view);
          found.push(...(await faultsOn(page)).map((fault) => `${view[0]}: ${fault}`));
        }
        expect(found).toEqual([]);
      },
    );
  },
);
