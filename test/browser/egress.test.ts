import { createSocket } from "node:dgram";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { eventsOf, spy } from "../support/runs.ts";
import { canBrowse, drive, site, TELL } from "./support.ts";

describe.skipIf(!canBrowse)("origins", () => {
  test.for(isFull ? ["bubblewrap", "host"] : ["bubblewrap"])(
    "on %s, only an approval opens another",
    async (backend) => {
      const other = await site();
      const stun = createSocket("udp4").on("message", () => other.hits.push("UDP"));
      await once(stun.bind(0, "127.0.0.1"), "listening");
      onTestFinished(() => void stun.close());
      const shop = await site({
        "/": `${TELL}<a href="/away">Away</a><img src="${other.origin}/image"><iframe src="${other.origin}/frame"></iframe><script>
        const socket = (host) => new Promise((done) => (new WebSocket("ws://" + host + "/socket").onclose = done));
        const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${stun.address().port}" }] });
        peer.createDataChannel("x");
        Promise.allSettled([
          peer.setLocalDescription(), socket("${other.host}"), socket(location.host), fetch("${other.origin}/fetch"), fetch("/away"),
          new Promise((done) => (new Worker("/worker").onmessage = done)),
        ]).then(() => document.body.append("Tried"));</script>`,
        "/worker": (response) =>
          void response
            .writeHead(200, { "content-type": "text/javascript" })
            .end(`new WebSocket("ws://${other.host}/worker").onclose = () => postMessage(1)`),
        "/away": (response) => void response.writeHead(302, { location: `${other.origin}/landed` }).end(),
      });
      const browser = await drive({
        backend,
        hosts: [shop.host],
        policy: { default: "allow" },
        limits: { denials: 1 },
      });
      const opened = await browser.do("navigate", { url: shop.origin, expect: { text: "Tried" } });
      expect(opened.text).toContain(`Refused hosts: ${other.host}.`);
      const followed = await browser.do("click", { ref: browser.ref('"Away"') });
      expect(followed.text).toContain(
        `${other.origin}/landed was not loaded, since its origin is not allowed. Use browser_navigate`,
      );
      writeFileSync(join(browser.root, "page.html"), "");
      expect((await browser.do("navigate", { url: `file://${browser.root}/page.html` })).text).toContain(
        "not a web address",
      );

      expect((await browser.do("navigate", { url: `${other.origin}/landed` })).on).toEqual({
        origin: other.origin,
        isNew: true,
      });
      expect(other.hits).toEqual([]);
      expect(shop.hits).toContain("UPGRADE /socket");
      expect((await browser.approve()).text).toContain("Reached /landed");
      expect((await browser.do("navigate", { url: `${shop.origin}/away` })).text).toContain(
        `Page: ${other.origin}/landed`,
      );
      const facts = (await eventsOf(browser.runtime, "call.recorded")).map(({ fact }) => fact);
      expect(facts.filter(({ type }) => type === "egress").map(({ host, port }) => `${host}:${port}`)).toEqual([
        shop.host,
        other.host,
      ]);
    },
  );

  test.runIf(isFull)("an approved origin is the run's own, unless the approval stands", async () => {
    const shop = await site();
    const first = await drive();
    await first.do("navigate", { url: shop.origin });
    await first.approve();
    await first.finish();
    const second = await drive({ folder: first.folder });
    expect((await second.do("navigate", { url: shop.origin })).text).toMatch(/^Asked/);
    await second.approve({ for: "always" });
    await second.finish();
    const third = await drive({ folder: first.folder });
    expect((await third.do("navigate", { url: shop.origin })).text).toContain("Reached /");
    expect((await third.do("navigate", { url: (await site()).origin })).text).toMatch(/^Asked/);
  });

  test("a run that has read a page and private data asks before it types, and names where a form goes", async () => {
    const other = await site();
    const shop = await site({ "/": `<form action="${other.origin}"><input aria-label="Query"></form>` });
    const more = () => ({ ledger: spy({ effect: "read", private: true, untrusted: false }) });
    const browser = await drive({ hosts: [shop.host], policy: { default: "allow" }, more });
    await browser.do("navigate", { url: shop.origin });
    await browser.call("ledger", {});
    expect((await browser.do("snapshot")).wait).toBeUndefined();
    const type = { ref: browser.ref("Query"), text: "x" };
    await browser.do("type", type);
    await browser.deny();
    await browser.do("type", { ...type, submit: true });
    const asked = (await eventsOf(browser.runtime, "wait.opened")).map(({ request }) => request.destinations);
    expect(asked).toEqual([[shop.host], [shop.host, other.host]]);
  });
});
