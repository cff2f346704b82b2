import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasProgram } from "../support/programs.ts";
import { button, consoleSuite, decideBy, eventually, sees } from "./suite.ts";

describe.runIf(hasProgram("chromium", "apt-get install chromium") && hasProgram("bwrap", "apt-get install bubblewrap"))(
  "runs, tools and spend",
  () => {
    const suite = consoleSuite();

    test("a run is started, followed through a killed server, talked to, approved in place, and undone", async () => {
      const { scene } = suite;
      const page = await suite.open("/runs");
      await sees(page, "No runs yet");
      await page.keyboard.press("n");
      await page.getByRole("dialog").getByLabel("Agent").selectOption({ value: "support" });
      await page.getByLabel("What should support do?").fill("Reindex the catalogue");
      await button(page, "Start").click();
      await sees(page, "Reading the catalogue");

      await scene.kill();
      await sees(page, "Reconnecting");
      writeFileSync(join(scene.folder, "reindexed"), "");
      await scene.restart();
      await sees(page, "Finished. Reindexed.");
      expect(await page.getByText("Starting on the index.").count()).toBe(1);

      await page.getByLabel("Message").fill("Refund order 1042");
      await page.keyboard.press("Enter");
      await sees(page, "needs approval");
      await button(page, "Review").click();
      await decideBy(page, "a");
      await sees(page, 'Finished. {"id":7}');
      await sees(page, /^Done$/);
      await eventually(() => page.getByRole("complementary").innerText()).toMatch(
        /Cost\s+\$0\.0204.*Dollars\s+\$0\.4796 of \$0\.50\s+Steps\s+25 of 30/s,
      );

      await button(page, "Undo").click();
      expect(await page.locator(".reversals").innerText()).toMatch(/^refund\s+orderId: 1042, amount: 84.5$/);
      expect(scene.effects()).toHaveLength(1);
      await button(page, "Undo 1 effect").click();
      await sees(page, "Reversed 1 effect.");
      expect(scene.effects().flatMap(Object.keys)).toEqual(["refund", "reverse"]);
    });

    test("a stopped run is resumed with a higher limit, and a waiting one is cancelled", async () => {
      const { scene } = suite;
      const run = await scene.start("Refund order 7", { limits: { steps: 1 } });
      const page = await suite.open(`/runs/${run.id}`);
      await button(page, "Resume").click();
      await page.getByLabel("New limit, in steps").fill("5");
      await page.keyboard.press("Enter");
      await sees(page, "needs approval");
      await button(page, "Cancel").click();
      await page.getByLabel(/Reason/).fill("A duplicate");
      await button(page, "Cancel the run").click();
      await sees(page, "Cancelled by morgan: A duplicate");
      await eventually(async () => (await scene.admin.get(run.id)).cause).toBe("cancelled");
    });

    test("a run's page has its children, the cost of each step, the diff, the evidence and the artifacts", async () => {
      const { scene } = suite;
      const approved = ({ waits }) => scene.admin.approve(waits[0].id, { wait: 60 });
      const [parent, fix] = [
        await approved(await scene.start("Escalate order 8")),
        await approved(await scene.start("Fix the cart", { agent: "coder" })),
      ];
      const page = await suite.open(`/runs/${parent.id}?tab=waterfall`);
      const spans = page.locator(".rows .span");
      const names = () => spans.locator(".clip").allInnerTexts();
      await eventually(names).toEqual([
        "Step 1",
        "escalate",
        "billing",
        "Step 2",
        "get_order",
        "Step 3",
        "refund",
        "Step 4",
        "Step 5",
      ]);
      expect(await spans.last().innerText()).toMatch(/2\.8K\s+89%\s+\$0\.0030$/);
      await spans.nth(1).getByRole("button").click();
      expect(await names()).toEqual(["Step 1", "escalate", "Step 5"]);

      await page.goto(`${scene.url}/console/#/runs/${fix.id}?tab=files`);
      await sees(page, "2 changed files");
      expect(await page.getByRole("region", { name: "Files" }).innerText()).toMatch(
        /Evidence\s+grep .*\s+Passed.*sum \+ price \* quantity/s,
      );
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        button(page, "Download report.csv").click(),
      ]);
      expect(readFileSync(await download.path(), "utf8")).toBe("total,12\n");
    });

    test("runs are searched and filtered, and the filters are in the address", async () => {
      const { scene } = suite;
      await scene.start("Say 100% walnut");
      await scene.start("Refund order 9, the walnut wheel", { agent: "billing" });
      const page = await suite.open("/runs");
      const titles = () => page.locator(".runs strong").allInnerTexts();
      await page.getByLabel("Search runs").waitFor();
      await page.keyboard.type("/WALNUT");
      await eventually(titles).toEqual(["Refund order 9, the walnut wheel", "Say 100% walnut"]);
      await page.getByLabel("Status").selectOption("Done");
      await page.reload();
      await eventually(titles).toEqual(["Say 100% walnut"]);
      await page.getByLabel("Agent").selectOption("billing");
      await sees(page, "No run matches");
    });

    test("tools show their servers' health, their rule and their record, and spend adds up to the runs'", async () => {
      const { scene } = suite;
      await scene.start("Audit 2 orders");
      const page = await suite.open("/tools");
      await eventually(() => page.locator(".servers").innerText()).toMatch(
        /forms\s+1 tool\s+Up\s+ledger\s+.*SCENE_LEDGER_TOKEN.*Disabled/s,
      );
      await page.getByLabel("Search tools").fill("look up an order");
      await eventually(() => page.locator("summary").first().innerText()).toMatch(
        /^get_order.*100% of \d+ calls succeeded\s+Reads\s+Allowed/s,
      );
      await page.getByLabel("Search tools").fill("edit_file");
      await page.locator("summary", { hasText: "edit_file" }).first().click();
      await eventually(() => page.locator("details[open] .facts").innerText()).toMatch(/Rule\s+.*edit_file/);

      await page.getByRole("link", { name: "Spend" }).click();
      const runs = (await scene.admin.list()).items;
      const spent = Number((await page.locator(".totals dd").first().innerText()).slice(1));
      expect(spent).toBeCloseTo(
        runs.reduce((sum, { usage }) => sum + usage.usd, 0),
        3,
      );
      expect(await page.locator(".rankings").innerText()).toMatch(
        /By agent.*support.*By model.*scripted\/large.*By principal.*web-chat/s,
      );
    });

    test("a run of 10,000 events draws only what is in view, from its first row to its last", async () => {
      const { scene } = suite;
      const run = await scene.start("Audit 3400 orders");
      expect((await scene.admin.events(run.id, { after: 10_000 })).items).not.toEqual([]);
      const page = await suite.open(`/runs/${run.id}`);
      await sees(page, "Finished. Audited 3400 orders.");
      expect(await page.locator("*").count()).toBeLessThan(1500);
      await page.getByRole("region", { name: "Timeline" }).press("Home");
      await button(page, "3400 inside").click();
      expect(await page.locator(".entry.call").count()).toBe(1);
      await button(page, "3400 inside").click();
      await page.getByRole("region", { name: "Timeline" }).press("End");
      await sees(page, "Finished. Audited 3400 orders.");
    });
  },
);
