import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { hasProgram } from "../support/programs.ts";
import { faultsOn } from "./faults.ts";
import { button, consoleSuite, eventually, sees } from "./suite.ts";
import { PHONE } from "./support.ts";

const rows = (page) => page.locator(".deliveries > li");

describe.runIf(
  isFull && hasProgram("chromium", "apt-get install chromium") && hasProgram("bwrap", "apt-get install bubblewrap"),
)("triggers", () => {
  const suite = consoleSuite();

  test("an event is fired once by a double click, and its payload stays text here and on its run's page", async () => {
    const page = await suite.open("/triggers");
    await button(page, "Fire tickets").click();
    await page.getByLabel("Type").fill("ticket.opened");
    await page.getByLabel("Key").fill("77");
    for (const [text, fault] of [
      ["{ticket:", "This is not JSON yet"],
      ["1234567890123456789", "too large to be sent exactly"],
    ]) {
      await page.getByLabel("Payload, as JSON").fill(text);
      await sees(page, fault);
      expect(await button(page, "Fire").isDisabled()).toBe(true);
    }
    await page.getByLabel("Payload, as JSON").fill(JSON.stringify({ subject: "<img src=x>\u202e" }));
    await button(page, "Fire").dblclick();
    await rows(page).getByText("Handled").waitFor();
    const { items } = await suite.scene.admin.deliveries({ trigger: "tickets" });
    expect(items).toMatchObject([{ type: "ticket.opened", key: "77", sender: "morgan" }]);

    const shown = '"subject": "<img src=x>\\u202e"';
    await button(page, "Payload").click();
    await sees(page, shown);
    await page.getByRole("link", { name: "Open the run" }).click();
    await sees(page, "Triage this support ticket.");
    expect(await page.locator(".bubble").innerText()).not.toMatch(/untrusted-data|subject/);
    await page.getByRole("button", { name: /Outside data.*trigger:tickets/ }).click();
    await sees(page, shown);
    expect(await page.locator("main img").count()).toBe(0);
  });

  test("a replay says whether it resumes or acts afresh, and does so once", async () => {
    const { scene } = suite;
    const failed = await scene.fire("stock", { type: "stock.counted" });
    const runs = async () => (await scene.admin.list({ principal: "trigger:stock" })).items.map(({ id }) => id);
    const page = await suite.open("/triggers?tab=deliveries&trigger=stock");
    await sees(page, "The provider is overloaded");
    writeFileSync(join(scene.folder, "mended"), "");
    await button(page, "Replay stock.counted").press("Enter");
    await sees(page, "resumes its run from where it stopped");
    await button(page, "Resume the run").click();
    await rows(page).getByText("Handled").waitFor();
    expect(await runs()).toEqual([failed.run]);

    const sent = [];
    page.on("request", (request) => request.url().endsWith("/replay") && sent.push(request));
    await button(page, "Replay stock.counted").click();
    await sees(page, "the event goes to a new run");
    await button(page, "Act afresh").dblclick();
    await eventually(runs).toHaveLength(2);
    expect(sent).toHaveLength(1);
    rmSync(join(scene.folder, "mended"));
  });

  test("an approver sees the times in both zones, follows, pages and filters, and is offered no action", async () => {
    const { scene } = suite;
    const page = await suite.open("", { as: ["dana", "approve"], timezoneId: "America/Lima", locale: "en-GB" });
    await page.keyboard.type("ge");
    await sees(page, `${scene.url}/hooks/tickets`);
    const hour = new Date((await scene.admin.triggers()).items.at(-1).schedule.next[0]).getUTCHours();
    const cells = await page.getByRole("row").nth(1).getByRole("cell").allInnerTexts();
    expect(cells.map((cell) => Number(/(\d+):00/.exec(cell)[1]))).toEqual([(hour + 9) % 24, (hour + 19) % 24]);
    expect(await page.getByRole("button", { name: /^Fire/ }).count()).toBe(0);

    await scene.fire("prices", {});
    await page.getByRole("link", { name: "1 pending" }).click();
    await sees(page, /1 attempt failed. Next attempt in \d+m/);
    expect(await page.getByRole("button", { name: /^Replay/ }).count()).toBe(0);

    for (let count = 0; count < 51; count++) await scene.post("tickets", { type: "other", count });
    await page.getByLabel("Trigger").selectOption("tickets");
    await sees(page, "No delivery matches");
    await page.getByLabel("Status").selectOption("ignored");
    await eventually(() => rows(page).count()).toBe(50);
    await button(page, "Show more").click();
    await eventually(() => rows(page).count()).toBe(51);
    expect(await button(page, "Show more").count()).toBe(0);
  });

  test("a caller who may only run is not offered the page", async () => {
    const page = await suite.open("/triggers", { as: ["ann", "run"] });
    await page.getByRole("alert").getByText("approve").waitFor();
    expect(await page.getByRole("link", { name: "Triggers" }).count()).toBe(0);
  });

  test("with no triggers, it shows how to add one, and what came earlier cannot be replayed", async () => {
    const { scene } = suite;
    await scene.fire("tickets", { type: "ticket.closed" });
    await scene.kill();
    await scene.restart({ SCENE_NO_TRIGGERS: "1" });
    const page = await suite.open("/triggers", { viewport: PHONE });
    await sees(page, '"cron": "0 9 * * *"');
    expect(await faultsOn(page)).toEqual([]);
    await button(page, "Deliveries").click();
    await sees(page, "ticket.closed");
    expect(await page.getByRole("button", { name: /^Replay/ }).count()).toBe(0);
  });
});
