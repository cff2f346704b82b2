import { describe, expect, test } from "vitest";
import { hasProgram } from "../support/programs.ts";
import { button, consoleSuite, decideBy, eventually, sees } from "./suite.ts";

describe.runIf(hasProgram("chromium", "apt-get install chromium") && hasProgram("bwrap", "apt-get install bubblewrap"))(
  "a plan",
  () => {
    const suite = consoleSuite();

    test("is approved from its run's page, where each step then changes as it runs", async () => {
      const run = await suite.scene.start("Plan the refunds", { agent: "dispatch" });
      const page = await suite.open(`/runs/${run.id}?tab=plan`);
      const marks = (place) => () => place.getByRole("list", { name: "Steps" }).locator(".badge").allInnerTexts();
      await eventually(marks(page)).toEqual(Array(6).fill("Pending"));

      await button(page, "Review").click();
      const [covered, asks] = ["Covered by the approval", "Asks by itself"];
      await eventually(marks(page.getByRole("dialog"))).toEqual([
        covered,
        covered,
        covered,
        asks,
        "Its calls are judged one by one",
        asks,
      ]);
      await decideBy(page, "a");
      await sees(page, "refund needs approval");
      await eventually(marks(page)).toEqual(["Succeeded", "Succeeded", "Succeeded", "Waiting", "Succeeded", "Pending"]);
      expect(suite.scene.effects()).toEqual([{ refund: { orderId: "1042", amount: 84.5 } }]);
    });
  },
);
