import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasProgram } from "../support/programs.ts";
import { calls, open, spy } from "../support/runs.ts";
import { button, consoleSuite, decideBy, eventually, sees } from "./suite.ts";
import { PHONE } from "./support.ts";

const refund = (orderId, amount = 84.5) => ({ refund: { orderId, amount } });

describe.runIf(hasProgram("chromium", "apt-get install chromium") && hasProgram("bwrap", "apt-get install bubblewrap"))(
  "the inbox",
  () => {
    const suite = consoleSuite();
    const textOf = async (run) => (await suite.scene.admin.get(run.id)).text;

    test("the link that `serve` prints signs in once, with a cookie that no script can read", async () => {
      const { link } = suite.scene;
      const page = await suite.newPage();
      await page.goto(link);
      await sees(page, "Nothing is waiting for you");
      expect(page.url()).not.toContain("sign-in");
      expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);
      expect(await page.evaluate(() => document.cookie)).toBe("");
      await page.goto(link);
      await sees(page, "Nothing is waiting for you");

      const stranger = await suite.newPage();
      await stranger.goto(link);
      expect(await stranger.getByRole("alert").innerText()).toMatch(/link/);

      await page.keyboard.press("?");
      await button(page, "Sign out").click();
      await sees(page, "Sign in to Fairlead");
      expect(await page.context().cookies()).toEqual([]);
    });

    test("an approval shows who asked through which parents, why, and what was read; it outlasts a killed server", async () => {
      const { scene } = suite;
      const page = await suite.open();
      const run = await scene.start("Escalate order 1042");
      await sees(page, "Why it asks");
      const shown = await page.getByRole("article").innerText();
      expect(shown).toMatch(/Order ID\s+The order's number\s+1042\s+Amount\s+In dollars\s+84.5/);
      expect(shown).toMatch(/support › billing for web-chat\s+Inside\s+escalate\s+Untrusted sources\s+get_order/);
      expect(shown).toContain(run.waits[0].reason.replaceAll("`", ""));

      await scene.kill();
      await sees(page, "Reconnecting");
      await button(page, "Approve").click();
      await sees(page, "The server cannot be reached.");
      await scene.restart();
      await page.getByText("Reconnecting").waitFor({ state: "detached" });
      expect((await scene.admin.get(run.id)).status).toBe("waiting");

      await button(page, "Approve").click();
      await sees(page, "Nothing is waiting for you");
      await page.getByRole("link", { name: "Open the run" }).click();
      await sees(page, /Approved by morgan/);
      await sees(page, /^Done$/);
      expect(scene.effects()).toEqual([refund("1042")]);
    });

    test("an approval for an agent that the server lacks says that the run is not carried on", async () => {
      const pay = spy();
      const { runtime, start } = await open([calls("pay"), "Paid."], {
        store: join(suite.scene.folder, "state/fairlead.db"),
        tools: { pay },
      });
      const { id } = await start();
      await runtime.close();

      const page = await suite.open();
      await button(page, "Approve").click();
      await sees(page, /answer is recorded, but this server cannot carry the run on\. .*desk/);
      await button(page, "Dismiss").click();
      await page.getByText("answer is recorded").waitFor({ state: "detached" });
      expect((await suite.scene.admin.get(id)).status).toBe("stopped");
      expect(pay.inputs).toEqual([]);
    });

    test("keys approve, edit, deny and allow, and a second press does not decide the next request", async () => {
      const { scene } = suite;
      const runs = [];
      for (const order of [4, 3, 2, 1]) runs.unshift(await scene.start(`Refund order ${order}`));
      const page = await suite.open();
      const at = (index) => page.waitForURL(new RegExp(runs[index].waits[0].id));
      await at(0);
      await page.keyboard.press("j");
      await at(1);
      await page.keyboard.press("k");
      await at(0);

      await page.clock.install();
      await decideBy(page, "Shift");
      await page.clock.pauseAt(Date.now() + 5000);
      await page.keyboard.press("a");
      await eventually(() => page.clock.runFor(10).then(() => page.url())).toContain(runs[1].waits[0].id);
      await page.keyboard.press("a");
      await page.clock.resume();

      await decideBy(page, "e");
      await page.getByLabel("Amount").fill("-3");
      await button(page, "Approve with changes").click();
      expect(await page.getByRole("alert").innerText()).toMatch(/amount/);
      await page.getByLabel("Amount").fill("40");
      await page.keyboard.press("Enter");
      await at(2);

      await decideBy(page, "d");
      await page.keyboard.type("Returns are closed, as we said");
      await page.keyboard.press("Control+Enter");
      await at(3);
      await eventually(() => textOf(runs[2])).toContain("Returns are closed, as we said");

      await decideBy(page, "f");
      await page.getByLabel(/In every run/).check();
      await button(page, "Approve and allow").click();
      await sees(page, "Nothing is waiting for you");
      await eventually(scene.effects).toEqual([refund("1"), refund("2", 40), refund("4")]);
      expect((await scene.start("Refund order 5")).status).toBe("done");

      await page.keyboard.type("gt");
      await button(page, "Standing approvals").click();
      await sees(page, /given by morgan just now · ends in \dd/);
      await button(page, "Revoke").click();
      await sees(page, "No standing approvals");
      expect((await scene.start("Refund order 6")).status).toBe("waiting");
    });

    test("on a phone, an approver answers an MCP server's form and settles an unknown outcome", async () => {
      const { scene } = suite;
      const [asking, wiring] = [await scene.start("Ask the courier"), await scene.start("Wire the deposit")];
      const page = await suite.open("", { as: ["dana", "approve"], viewport: PHONE, hasTouch: true, isMobile: true });

      await page.getByRole("link", { name: /When should the courier come/ }).tap();
      await page.getByLabel("Contact").fill("Eli");
      await page.getByLabel("Slot").selectOption("afternoon");
      await button(page, "Send the answer").tap();
      await eventually(async () => JSON.parse((await textOf(asking)).replace("Finished.", "") || "{}")).toEqual({
        contact: "Eli",
        parcels: 1,
        slot: "afternoon",
      });

      await page.getByRole("link", { name: /Unknown outcome/ }).tap();
      await button(page, "It happened").tap();
      await button(page, "Record that it happened").tap();
      await sees(page, "Nothing is waiting for you");
      expect((await scene.store.audit.events(wiring.id)).at(-1)).toMatchObject({
        type: "call.settled",
        happened: true,
        by: "dana",
      });
      expect(scene.effects()).toHaveLength(1);
    });

    test("a diff and a screenshot are shown, and a destination can be cleared", async () => {
      const { scene } = suite;
      const route = ({ waits }) => `/inbox/${waits[0].id}`;
      const [edit, click, email] = [
        await scene.start("Fix it", { agent: "coder" }),
        await scene.start("Click it"),
        await scene.start("Email them"),
      ];
      const page = await suite.open(route(edit));
      expect(await page.locator(".patch .added").innerText()).toContain("sum + price * quantity");

      await page.goto(`${scene.url}/console/#${route(click)}`);
      const [image, target] = [
        await page.getByAltText(/target marked/).boundingBox(),
        await page.locator(".target").boundingBox(),
      ];
      expect([target.x - image.x, target.y - image.y, target.width].map(Math.round)).toEqual([40, 200, 160]);

      await page.goto(`${scene.url}/console/#${route(email)}`);
      await sees(page, "Private data");
      await decideBy(page, "f");
      await button(page, "Approve and allow").click();
      await eventually(scene.effects).toHaveLength(1);
      const answered = (await scene.store.audit.events(email.id)).find(({ type }) => type === "wait.answered");
      expect(answered.answer.clears).toBe("claims@courier.example");
    });

    test("a double click decides nothing, and an edit keeps what was typed and what was not touched", async () => {
      const { scene } = suite;
      const [wiring, noting] = [await scene.start("Wire it"), await scene.start(`Note one${"\r\n".repeat(60)}two`)];
      const page = await suite.open(`/inbox/${wiring.unsettled[0].id}`);
      await page.clock.install();
      await page.clock.pauseAt(Date.now() + 60_000);
      await button(page, "It happened").click();
      expect(await button(page, "Record that it happened").isDisabled()).toBe(true);
      await page.clock.resume();

      await page.keyboard.press("k");
      await sees(page, "The request goes on");
      await decideBy(page, "e");
      await page.getByLabel("Note").fill("one\nthree");
      await page.getByLabel("Amount").fill("40");
      await page.getByLabel("Amount").hover();
      await page.mouse.wheel(0, -100);
      await page.clock.pauseAt(Date.now() + 120_000);
      await button(page, "Back").click();
      expect(await button(page, "Approve").isDisabled()).toBe(true);
      await page.clock.resume();

      await page.keyboard.press("e");
      await button(page, "Approve with changes").click();
      await eventually(() => textOf(noting)).toContain("Finished");
      expect(scene.effects().at(-1)).toEqual({ refund: { orderId: "1", amount: 40, note: "one\r\nthree" } });
    });

    test("what another person decides leaves the page, and does not move the selection", async () => {
      const { scene } = suite;
      const [, newest] = [await scene.start("Refund order 1"), await scene.start("Refund order 2")];
      const page = await suite.open(`/inbox/${newest.waits[0].id}`);
      await sees(page, "Why it asks");
      await scene.admin.deny(newest.waits[0].id);
      await sees(page, "This is no longer waiting");
      await page.keyboard.press("a");
      expect(await page.title()).toBe("(1) Inbox · Fairlead");
      expect(scene.effects()).toEqual([]);
    });

    test("a principal cannot approve its own call, and a revoked key ends the session", async () => {
      const { scene } = suite;
      await scene.start("Refund order 1");
      const page = await suite.open("", { as: ["web-chat", "run", "approve"] });
      await sees(page, /cannot approve its own/);
      expect(await button(page, "Approve").count()).toBe(0);
      await scene.store.keys.revoke((await scene.store.keys.list()).at(-1).id);
      await sees(page, "Your session has ended.");
    });

    test("what a model wrote stays text, loads nothing, and hides no character", async () => {
      const { scene } = suite;
      const markup = `<img src="${scene.url}/trap" onerror="window.ran=1"><script>window.ran=1</script>`;
      const said = await scene.start(
        `Say **bold** ${markup} ![chart](${scene.url}/trap) [one](javascript:window.ran=1) [bank.example](${scene.url}/trap)`,
      );
      await scene.start(`Note ${markup} a\u202eb\u200b`);
      const page = await suite.open();
      const asked = [];
      page.on("request", (request) => asked.push(request.url()));
      await sees(page, "Why it asks");
      expect(await page.locator(".arguments").innerText()).toContain(`${markup} a\\u202eb\\u200b`);

      await page.goto(`${scene.url}/console/#/runs/${said.id}`);
      const reply = page.locator(".markdown");
      expect(await reply.innerText()).toBe(
        `bold ${markup} [image not loaded: chart] one bank.example (${new URL(scene.url).host})`,
      );
      expect(await reply.locator("*").evaluateAll((all) => all.map(({ localName }) => localName))).toEqual([
        "p",
        "strong",
        "span",
        "a",
        "span",
      ]);
      expect(await page.evaluate(() => window.ran)).toBeUndefined();
      expect(asked.filter((url) => url.includes("trap"))).toEqual([]);
    });
  },
);
