import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtinTools } from "../../src/index.ts";
import { openGateway } from "../gateway/support.ts";
import { isFull } from "../support/mode.ts";
import { tempFolder } from "../support/runs.ts";
import { canBrowse, site, sizeOf, TELL } from "./support.ts";

const refOf = ({ text }, name) => new RegExp(`"${name}" \\[ref=(\\w+)`).exec(text)[1];

async function openShop(options) {
  const shop = await site({
    "/": `${TELL}<p id="seen"></p><script>seen.textContent = "Cookie: " + document.cookie; document.cookie = "was=here"</script>
      <button onclick="tell('next')">Next</button><button onclick="tell('paid')">Pay</button>`,
  });
  const workspace = tempFolder();
  const sandbox = { allowedHosts: [shop.host] };
  const open = () => {
    const tools = builtinTools({ use: ["browser"], workspace, stateDir: join(workspace, ".fairlead"), sandbox });
    return openGateway({ tools, ...options });
  };
  return { shop, open };
}

describe.skipIf(!canBrowse)("the browser through the gateway", () => {
  test("a principal keeps its page from call to call, and an approved click happens once", async () => {
    const { shop, open } = await openShop();
    const { connect, runtime } = await open();
    const [dana, eli] = [await connect(), await connect({ as: "eli" })];
    const page = await dana.call("browser_navigate", { url: shop.origin });
    const [next, pay] = ["Next", "Pay"].map((name) => ({ ref: refOf(page, name) }));
    expect((await eli.call("browser_click", next)).text).toMatch(/No page is open\. Any earlier page was lost/);
    const { content } = await dana.call("browser_screenshot");
    expect(content.filter(({ type }) => type === "image").map(sizeOf)).toEqual(["1280x800"]);
    await dana.call("browser_click", next);
    await dana.call("browser_click", next);

    const pending = await dana.call("browser_click", pay);
    await runtime.approve(pending.wait);
    expect(shop.told()).toEqual(["next", "next"]);
    expect(await dana.call("browser_click", pay)).toMatchObject({ status: "ok" });
    expect(shop.told()).toEqual(["next", "next", "paid"]);

    await runtime.approve((await dana.call("browser_click", pay)).wait);
    expect(shop.told()).toEqual(["next", "next", "paid"]);
    await dana.call("browser_click", pay);
    expect(shop.told()).toEqual(["next", "next", "paid", "paid"]);
  });

  test.runIf(isFull)("an allowed write happens each time, and principals share no cookies", async () => {
    const { shop, open } = await openShop({ policy: { allow: ["browser_click"] } });
    const { connect } = await open();
    const [dana, eli] = [await connect({ sdk: "v1", over: "stdio" }), await connect({ as: "eli" })];
    const pay = { ref: refOf(await dana.call("browser_navigate", { url: shop.origin }), "Pay") };
    await dana.call("browser_click", pay);
    await dana.call("browser_click", pay);
    expect(shop.told()).toEqual(["paid", "paid"]);
    expect((await dana.call("browser_navigate", { url: "reload" })).text).toContain("was=here");
    expect((await eli.call("browser_navigate", { url: shop.origin })).text).not.toContain("was=here");
  });

  test.runIf(isFull)("after a restart an old approval does not click on the new page", async () => {
    const { shop, open } = await openShop({ store: join(tempFolder(), "journal.db") });
    const first = await open();
    const before = await first.connect();
    const pay = { ref: refOf(await before.call("browser_navigate", { url: shop.origin }), "Pay") };
    await first.runtime.approve((await before.call("browser_click", pay)).wait);
    await first.stop();
    await first.runtime.close();

    const after = await (await open()).connect();
    for (const input of [pay, { ...pay, tab: "t1" }])
      expect((await after.call("browser_click", input)).text).toMatch(/page was lost.*browser_navigate/);
    expect(refOf(await after.call("browser_navigate", { url: shop.origin }), "Pay")).toBe(pay.ref);
    expect((await after.call("browser_click", pay)).text).toMatch(/^PENDING/);
    expect(shop.told()).toEqual([]);
  });
});
