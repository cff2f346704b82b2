import { describe, expect, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { eventsOf } from "../support/runs.ts";
import { canBrowse, drive, site, TELL } from "./support.ts";

const at = (left: number) => `style="position:fixed;top:600px;left:${left}px;width:80px;height:40px"`;
const PANEL = `${TELL}<body onclick="event.target.closest('label,input[type=checkbox]') || event.preventDefault()">
  <form onsubmit="tell('submit'); return false"><input aria-label="Query"><textarea aria-label="Note"></textarea>
  <label><input type="checkbox">Gift</label><button id="go" onclick="tell('go')">Go</button></form><label for="go" style="display:block">Onward</label>
  <a href="/help">Order history</a> <a href="/orders/7/delete">Seven</a> <a href="/x" data-method="post">Eight</a>
  <button>Show details</button><button onclick="tell('delete')" ${at(0)}>Delete</button>
  <button title="" onclick="tell('icon')">🗑</button><button lang="fi" onclick="tell('fi')">Poista</button>
  <div role="group" aria-label="Wrapper" style="width:fit-content"><button onclick="tell('pay')">Pay</button></div>
  <canvas onclick="tell('canvas')" ${at(100)}></canvas><div id="host" ${at(200)}></div><a href="/more" ${at(300)}>More</a>
  <script>host.attachShadow({ mode: "open" }).innerHTML = '<button style="width:100%;height:100%" onclick="tell(1)"><b>Refund</b></button>'</script>`;

/** The steps, the effect of the last, the name that it is judged by, and whether only the full suite tries it. */
const TABLE = (ref): [steps: unknown[], effect: string, name: string, suite?: "full"][] => [
  [[["click", ref('"Order history"')]], "read", "Order history"],
  [[["click", ref("Show details")]], "read", "Show details"],
  [[["click", { x: 310, y: 610 }]], "read", "More"],
  [[["click", ref('checkbox "Gift"')]], "local", "Gift"],
  [[["type", { ...ref('"Note"'), text: "a b\nc" }]], "local", "Note"],
  [[["click", ref('button "Onward"')]], "write", "Onward"],
  [[["type", { ...ref('"Query"'), text: "a\n" }]], "write", "Query"],
  [
    [
      ["click", ref('"Query"')],
      ["key", { keys: "KP_Enter" }],
    ],
    "write",
    "Query",
  ],
  [[["key", { keys: "Tab Tab Tab space" }]], "write", ""],
  [[["click", ref('"Seven"')]], "write", "Seven"],
  [[["click", ref("🗑")]], "write", "🗑"],
  [[["click", ref("Wrapper")]], "write", "Pay"],
  [[["click", { x: 240, y: 620 }]], "write", "Refund"],
  [[["click", { x: 140, y: 620 }]], "write", ""],
  [[["mouse", { x: 40, y: 620, state: "down" }]], "write", "Delete"],
  [[["move", { x: 40, y: 620 }]], "read", "Delete", "full"],
  [[["click", {}]], "write", "Delete", "full"],
  [[["mouse", { state: "up" }]], "write", "Delete", "full"],
  [[["click", ref(": Onward")]], "write", "Onward", "full"],
  [[["click", ref('"Eight"')]], "write", "Eight", "full"],
  [[["click", ref("Poista")]], "write", "Poista", "full"],
  [[["type", { ...ref('"Query"'), text: "a", submit: true }]], "write", "Query", "full"],
  [[["type", { ...ref('"Query"'), text: "a b" }]], "local", "Query", "full"],
  [[["key", { keys: "ctrl+a Delete" }]], "local", "Query", "full"],
  [[["key", { keys: "ctrl+s" }]], "write", "", "full"],
  [[["key", { keys: "Tab Tab Tab" }]], "read", "Query", "full"],
  [[["key", { keys: "space" }]], "write", "Onward", "full"],
  [[["type", { text: " " }]], "write", "Onward", "full"],
  [
    [
      ["key", { keys: "alt", state: "down" }],
      ["key", { keys: "d" }],
    ],
    "write",
    "",
    "full",
  ],
  [[["key", { keys: "alt", state: "up" }]], "read", "Onward", "full"],
  [
    [
      [
        "drag",
        {
          path: [
            { x: 110, y: 610 },
            { x: 150, y: 630 },
          ],
        },
      ],
    ],
    "write",
    "",
    "full",
  ],
  [
    [
      [
        "drag",
        {
          path: [
            { x: 10, y: 610 },
            { x: 50, y: 630 },
          ],
        },
      ],
    ],
    "write",
    "Delete",
    "full",
  ],
];

const ROWS = `${TELL}<p id="clock"></p><table><tr><td id="who">Ada<td><button onclick="tell('delete ' + who.textContent)">Delete</button></table>
  <form method="post" action="/paid"><input name="sum" id="sum" value="5" aria-label="Sum"><button>Pay</button></form><button>Peek</button>
  <script>
    setInterval(() => (clock.textContent = performance.now()), 20);
    new EventSource("/orders").onmessage = ({ data }) => { eval(data); tell("obeyed") };
  </script>`;

/** A page that changes when the test says so. */
async function changingSite() {
  let stream;
  const shop = await site({
    "/": ROWS,
    "/orders": (response) => void (stream = response.writeHead(200, { "content-type": "text/event-stream" })),
  });
  async function change(code) {
    const count = shop.told().length;
    await expect.poll(() => stream).toBeDefined();
    stream.write(`data: ${code}\n\n`);
    await expect.poll(() => shop.told().length).toBe(count + 1);
  }
  return { ...shop, change, deeds: () => shop.told().filter((each) => each !== "obeyed") };
}

describe.skipIf(!canBrowse)("what asks", () => {
  test("reloading, or going back to, an address that suggests a change asks as opening it did", async () => {
    const shop = await site();
    const browser = await drive({ hosts: [shop.host] });
    const url = `${shop.origin}/orders/7/delete`;
    await browser.do("navigate", { url });
    await browser.approve();
    expect((await browser.do("navigate", { url: "reload" })).on).toMatchObject({ url });
    await browser.deny();
    await browser.do("navigate", { url: shop.origin });
    expect((await browser.do("navigate", { url: "back" })).on).toMatchObject({ url });
    expect(shop.hits).toEqual(["GET /orders/7/delete", "GET /"]);
    expect((await browser.approve()).text).toContain("Reached /orders/7/delete");
  });

  test.runIf(isFull)("reload and back get away from a page that is still loading", { timeout: 60_000 }, async () => {
    const shop = await site({ "/": `<a href="/slow">Slow</a>` });
    shop.hold("/slow");
    const browser = await drive({ hosts: [shop.host] });
    await browser.batch(["navigate", { url: `${shop.origin}/first` }], ["navigate", { url: shop.origin }]);
    for (const url of ["reload", "back"]) {
      expect((await browser.do("click", { ref: browser.ref("Slow") })).text).toContain("still loading");
      expect((await browser.do("navigate", { url })).text).toContain("Opened the page");
    }
  });

  test(
    "looking and typing do not, and whatever amounts to a consequential press does",
    { timeout: 120_000 },
    async () => {
      const shop = await site({ "/": PANEL });
      const browser = await drive({ hosts: [shop.host], limits: { denials: 100 } });
      await browser.do("navigate", { url: shop.origin });
      const rows = TABLE((text) => ({ ref: browser.ref(text) })).filter((row) => isFull || !row[3]);
      const found = [];
      for (const [steps] of rows) {
        const { wait, text } = await browser.batch(...steps);
        const { sighting } = (await eventsOf(browser.runtime, "call.inspected")).at(-1);
        found.push([steps, sighting.effect, sighting.on.name, wait ? "asks" : /\nPage: /.test(text) ? "runs" : text]);
        if (wait) await browser.deny();
      }
      expect(found).toEqual(
        rows.map(([steps, effect, name]) => [steps, effect, name, effect === "write" ? "asks" : "runs"]),
      );
      expect(shop.told()).toEqual([]);
    },
  );

  test("rules match origin, role and name, a batch halts at a refusal, and a standing approval keeps to its origin", async () => {
    const page = `${TELL}${["Save", "Delete", "Send", "Peek"].map((name) => `<button onclick="tell('${name}')">${name}</button>`).join("")}<a href="/a">Away</a>`;
    const [one, two] = [await site({ "/": page }), await site({ "/": page })];
    const tool = "browser_click";
    const policy = {
      allow: [{ tool, when: { "on.name": "Save", "on.origin": one.origin } }],
      deny: [{ tool, when: { "on.name": "Delete" } }],
      ask: [{ tool, when: { "on.role": "link" } }],
    };
    const browser = await drive({ hosts: [one.host, two.host], policy });
    const clicks = (...names) => browser.batch(...names.map((name) => ["click", { ref: browser.ref(`"${name}"`) }]));
    await browser.do("navigate", { url: one.origin });
    const { texts } = await clicks("Save", "Delete", "Peek");
    expect(texts).toEqual([/^Clicked/, /policy denies/, /^Not executed/].map((each) => expect.stringMatching(each)));
    expect((await clicks("Away")).on.role).toBe("link");
    await browser.deny();

    expect((await clicks("Peek", "Send", "Peek")).on.name).toBe("Send");
    expect(one.told()).toEqual(["Save", "Peek"]);
    await browser.approve({ for: "run" });
    await clicks("Send");
    expect(one.told()).toEqual(["Save", "Peek", "Send", "Peek", "Send"]);
    await browser.do("navigate", { url: two.origin });
    expect((await clicks("Save")).on.origin).toBe(two.origin);
    expect(two.told()).toEqual([]);
  });

  test("an approval is bound to its row, its form and its document, and not to a clock", async () => {
    const shop = await changingSite();
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    expect((await browser.do("click", { ref: browser.ref('button "Delete"') })).on.item).toBe("Ada Delete");
    await shop.change("who.textContent = 'Bob'");
    const again = await browser.approve();
    expect([again.on.item, again.wait.reason]).toEqual(["Bob Delete", expect.stringContaining("Its target changed")]);
    expect(shop.deeds()).toEqual([]);
    await browser.approve();
    expect(shop.deeds()).toEqual(["delete Bob"]);

    await browser.do("type", { ref: browser.ref('"Sum"'), text: "0" });
    expect((await browser.do("key", { keys: "Enter" })).on.form.fields).toEqual(["sum=50"]);
    await shop.change("sum.value = 5000");
    const changed = await browser.approve();
    expect(changed.on.form.fields).toEqual(["sum=5000"]);
    shop.pages["/"] = `${ROWS}<script>sum.value = 5000; sum.focus(); tell("obeyed")</script>`;
    await shop.change("location.reload(); throw 0");
    const reloaded = await browser.approve();
    expect(reloaded.on).toEqual({ ...changed.on, document: expect.not.stringMatching(changed.on.document) });
    await browser.approve();
    expect((await browser.do("navigate", { url: "reload" })).text).toContain("Asked: It submits a form again.");
    expect(shop.hits.filter((hit) => hit.startsWith("POST"))).toEqual(["POST /paid sum=5000"]);
  });

  test("after a restart the page is lost, an old approval clicks nothing, and an approved origin stays open", async () => {
    const shop = await site({ "/": `${TELL}<button onclick="tell('paid')">Pay</button>` });
    const before = await drive();
    await before.do("navigate", { url: shop.origin });
    await before.approve();
    const { wait } = await before.do("click", { x: 20, y: 20 });
    await before.runtime.close();

    const after = await drive({ folder: before.folder });
    expect((await after.approve({}, wait.id)).text).toMatch(/Not run: The page was lost.*browser_navigate/);
    expect((await after.do("screenshot")).text).toContain("The page was lost");
    expect((await after.do("navigate", { url: shop.origin })).text).toContain('button "Pay"');
    expect(shop.told()).toEqual([]);
  });
});
