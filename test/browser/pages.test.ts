import { describe, expect, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { eventsOf } from "../support/runs.ts";
import { canBrowse, drive, site, sizeOf, TELL } from "./support.ts";

describe.skipIf(!canBrowse)("pages", () => {
  test("F41: an old ref never presses what has taken its element's place", async () => {
    const shop = await site({
      "/": `${TELL}<div id="slot"><button onclick="tell(this.textContent)">Archive</button></div>
        <button onclick="slot.innerHTML = slot.innerHTML.replace('Archive', 'Delete')">Redraw</button>
        <p><button id="kept" onclick="tell(this.textContent)">Archive too</button>
        <button onclick="kept.textContent = 'Delete too'">Relabel</button>
        <ul><li><span id="who">Ada</span> <button onclick="tell('remove ' + who.textContent)">Remove</button></ul>
        <script>Object.assign(new Image(), { src: "/later" }).onerror = () => { who.textContent = "Bob"; tell("changed") }</script>`,
    });
    const later = shop.hold("/later");
    const browser = await drive({ hosts: [shop.host], policy: { default: "allow" } });
    await browser.do("navigate", { url: shop.origin });
    const [replaced, relabelled, moved] = ['"Archive"', '"Archive too"', '"Remove"'].map(browser.ref);

    const first = await browser.batch(["click", { ref: browser.ref("Redraw") }], ["click", { ref: replaced }]);
    expect(first.text).toMatch(/is stale[^]*button "Delete" \[ref=/);
    const second = await browser.batch(["click", { ref: browser.ref("Relabel") }], ["click", { ref: relabelled }]);
    expect(second.text).toMatch(/is stale[^]*button "Delete too" \[ref=/);
    const { results } = browser.model.requests.at(-1).messages.findLast(({ role }) => role === "results");
    expect(results[1].text).toContain("<untrusted-data");
    later();
    await expect.poll(shop.told).toEqual(["changed"]);
    expect((await browser.do("click", { ref: moved })).text).toMatch(/its row has changed[^]*Bob/);
    expect(shop.told()).toEqual(["changed"]);
    await browser.do("click", { ref: moved });
    expect(shop.told()).toEqual(["changed", "remove Bob"]);
  });

  test("a long value is read whole by its ref, and a field for a date or a time says its format", async () => {
    const value = `${"0123456789".repeat(999)}012345678⚓🙂${"abcdefghij".repeat(1500)} needle`;
    const types = ["date", "time", "datetime-local", "month", "week", "text"];
    const shop = await site({
      "/": `<textarea aria-label="Log">${value}</textarea><input type="password" aria-label="Key" value="${"k".repeat(600)}">
        ${types.map((type) => `<input type="${type}" aria-label="${type}">`).join("")}`,
    });
    const browser = await drive({ hosts: [shop.host] });
    const { text: page } = await browser.do("navigate", { url: shop.origin });
    expect(page).toContain(`[${value.length} characters. browser_snapshot with its ref gives all.]`);
    const formats = [...page.matchAll(/\[format=(.*?)\]/g)].map(([, format]) => format);
    expect(formats).toEqual(["YYYY-MM-DD", "HH:MM", "YYYY-MM-DDTHH:MM", "YYYY-MM", "YYYY-Www"]);

    const { texts } = await browser.batch(
      ["snapshot", { ref: browser.ref("Key") }],
      ["snapshot", { query: "needle" }],
      ...[0, 1, 2].map((offset) => ["snapshot", { ref: browser.ref("Log"), offset }]),
    );
    const [key, found, ...pages] = texts;
    expect(key).toMatch(/"Key" .*: \[hidden\]$/);
    expect(found).toContain('textbox "Log"');
    expect(pages[0]).toContain("Use browser_snapshot with offset 1");
    expect(pages.map((text) => /^- .*?: (.*)$/m.exec(text)[1]).join("")).toBe(value);
  });

  test("F42: a dialog ends the action at once, also during a load, and the model answers it", async () => {
    const shop = await site({
      "/": `${TELL}<button onclick="tell(confirm('Sure?'))">Check</button><button onclick="tell(prompt('Name?'))">Ask</button>`,
      "/loading": `<script>alert("Welcome")</script><h1>Loaded</h1>`,
    });
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    const check = { ref: browser.ref("Check") };
    expect((await browser.do("click", check)).text).toContain('A dialog is open (confirm): "Sure?"');
    expect((await browser.do("snapshot")).text).toMatch(/Not run: .*Answer it with browser_dialog/);
    await browser.do("dialog", { accept: false });
    await browser.do("click", check);
    const asked = await browser.do("dialog", { accept: true });
    expect(asked.on).toMatchObject({ origin: shop.origin, role: "confirm", name: "Sure?", after: { name: "Check" } });
    expect(asked.wait.preview).toContain('Accept the confirm "Sure?"');
    await browser.approve();
    await browser.do("click", { ref: browser.ref("Ask") });
    await browser.do("dialog", { accept: true, text: "Ada" });
    await browser.approve();
    expect(shop.told()).toEqual(["false", "true", "Ada"]);

    const loading = await browser.do("navigate", { url: `${shop.origin}/loading` });
    expect(loading.text).toContain('A dialog is open (alert): "Welcome"');
    expect((await browser.do("dialog", { accept: true })).text).toContain('heading "Loaded"');
  });

  test("F43: a form from another port, 300 px down, is read, typed into and clicked, by ref and by pixel", async () => {
    const inner = await site({
      "/": `<body style="margin:0"><form method="post" action="/sent">
        <input name="city" aria-label="City" style="position:absolute;top:0;left:0;width:200px;height:30px">
        <button style="position:absolute;top:50px;left:20px;width:100px;height:40px">Go</button></form>`,
    });
    // Another site, and so another process.
    const framed = inner.origin.replace("127.0.0.1", "localhost");
    const outer = await site({
      "/": `<iframe src="${framed}" style="position:absolute;top:300px;left:100px;border:5px solid"></iframe>`,
    });
    const browser = await drive({ hosts: [outer.host, new URL(framed).host] });
    await browser.do("navigate", { url: outer.origin });
    await browser.batch(
      ["type", { ref: browser.ref('"City"'), text: "Zü" }],
      ["type", { x: 290, y: 320, text: "rich 北" }],
    );
    const byRef = await browser.do("click", { ref: browser.ref('"Go"') });
    expect(byRef.on).toMatchObject({
      origin: framed,
      role: "button",
      name: "Go",
      form: { fields: ["city=Zürich 北"] },
    });
    await browser.deny();
    const byPixel = await browser.do("click", { x: 170, y: 375 });
    expect(byPixel.on).toEqual(byRef.on);
    const { request } = (await eventsOf(browser.runtime, "wait.opened")).at(-1);
    expect(request.screenshot.target).toEqual({ x: 125, y: 355, width: 100, height: 40 });
    expect((await browser.approve()).text).toContain("Reached /sent");
    expect(inner.hits).toEqual(["GET /", `POST /sent ${new URLSearchParams({ city: "Zürich 北" }).toString()}`]);
  });

  test("a snapshot is bounded, paged and searched, and none of that costs a ref", async () => {
    const rows = Array.from(
      { length: 150 },
      (_, n) => `<tr><td>Order ${n}x<td><button onclick="tell(${n})">Peek</button>`,
    );
    const shop = await site({
      "/": `${TELL}<p>Go to <span style="cursor:pointer" onclick="tell('top')">Top</span> now</p><table><tr><td>Key <input type="password" value="pw 1">${rows.join("")}</table>`,
    });
    const browser = await drive({ hosts: [shop.host] });
    const opened = await browser.do("navigate", { url: shop.origin });
    expect(opened.text.length).toBeLessThan(4400);
    expect(opened.text).toMatch(/textbox \[ref=\w+\]: \[hidden\]/);
    expect(opened.text).not.toContain("pw 1");
    const offset = Number(/offset (\d+)/.exec(opened.text)[1]);
    const { texts } = await browser.batch(
      ["snapshot", { offset }],
      ["snapshot", { interactiveOnly: true }],
      ["snapshot", { depth: 2 }],
      ["text", {}],
      ["snapshot", { query: "order 149X" }],
      ["snapshot", { query: "top" }],
    );
    expect(texts[0]).not.toContain("Order 0x");
    expect(texts[0]).toMatch(/Order 50x[^]*more lines/);
    expect(texts[1]).not.toMatch(/cell|row/);
    expect(texts[2]).toMatch(/- table \[ref=\w+\]\n- generic "Top" \[ref=\w+\] \[clickable\]$/);
    expect(texts[3]).toMatch(/Order 149x\sPeek/);
    expect(texts[4].match(/- button "Peek"/g)).toHaveLength(1);
    await browser.batch(["click", { ref: browser.ref('button "Peek"') }], ["click", { ref: browser.ref('"Top"') }]);
    expect(shop.told()).toEqual(["149", "top"]);
  });

  test("fields are filled, and a postcondition tells a click from a finished task", async () => {
    const shop = await site({
      "/": `<form method="post" action="/saved"><input name="n" type="number" aria-label="Count">
        <input name="d" type="date" aria-label="Day"><label><input name="c" type="checkbox">Gift</label>
        <select name="s" aria-label="Sizes" multiple><option value="s">Small<option value="m">Medium<option value="l">Large</select>
        <textarea name="t" aria-label="Note">old</textarea><button>Go</button></form>
        <button onclick="setTimeout(() => out.textContent = 'Ready', 300)">Slow</button><p id="out">Waiting</p>`,
    });
    const browser = await drive({ hosts: [shop.host], policy: { default: "allow" } });
    await browser.do("navigate", { url: shop.origin });
    const fill = (name, value) => ["fill", { ref: browser.ref(`"${name}"`), value }];
    const slow = { ref: browser.ref("Slow"), expect: { text: "ready", noText: "Waiting" } };
    expect((await browser.do("click", slow)).text).toContain("The expectation holds.");
    expect((await browser.do("click", slow)).text).toContain("held even before the action");
    const waited = await browser.do("wait", { seconds: 0.1, expect: { element: { role: "heading" }, title: "x" } });
    expect(waited.text).toContain('What was expected did not come: the title lacks "x", and there is no heading.');
    expect((await browser.batch(fill("Sizes", "Smal"))).text).toContain("Closest: `Small`");
    const { text } = await browser.batch(
      fill("Count", 3),
      fill("Day", "2030-01-31"),
      fill("Gift", true),
      fill("Sizes", ["Small", "l"]),
      ["type", { ref: browser.ref('"Note"'), text: "a\nb", clear: true }],
      ["click", { ref: browser.ref('"Go"'), expect: { url: "/saved", text: "Thank you" } }],
    );
    expect(shop.hits.at(-1)).toBe("POST /saved n=3&d=2030-01-31&c=on&s=s&s=l&t=a%0D%0Ab");
    expect(text).toMatch(/The action was done, but .* does not say "Thank you"\.[^]*Reached \/saved/);
    expect((await browser.finish()).run.unsettled).toMatchObject([{ tool: "browser_click" }]);
  });

  test("tabs, history, the pointer and screenshots", async () => {
    const shop = await site({
      "/": `${TELL}<title>First</title><a href="/second" target="_blank">Second</a> <a href="/third">Third</a>
        <p draggable="true" onmouseenter="tell('hover')">Card</p>
        <p ondragover="event.preventDefault()" ondrop="tell('drop')">Lane</p><div style="height:3000px"></div>
        <script>addEventListener("scrollend", () => tell(scrollY))</script>`,
      "/second": `<title>Second</title><button onclick="window.close()">Close</button>`,
    });
    const browser = await drive({ hosts: [shop.host], viewport: { width: 600, height: 400 } });
    await browser.do("navigate", { url: shop.host });
    const [card, lane, third] = ["Card", "Lane", '"Third"'].map((name) => ({ ref: browser.ref(name) }));
    const { images } = await browser.batch(
      ["move", card],
      ["drag", { path: [card, lane] }],
      ["scroll", { dy: 250 }],
      ["screenshot", { region: [0, 0, 200, 100] }],
      ["scroll", { ...third, screenshot: true }],
    );
    expect(shop.told().slice(0, 3)).toEqual(["hover", "drop", "250"]);
    expect(images.map(sizeOf)).toEqual(["600x300", "600x400"]);

    const opened = await browser.do("click", { ref: browser.ref('"Second"') });
    expect(opened.text).toContain(`Tab t2 (new): ${shop.origin}/second`);
    const { outcome } = (await eventsOf(browser.runtime, "call.finished")).at(-1);
    expect(outcome.output).toMatchObject({
      url: `${shop.origin}/`,
      tabs: [{ id: "t1", title: "First", isActive: true }, { id: "t2" }],
      changes: [{ type: "tab-opened", tab: "t2" }],
    });
    await browser.do("tabs", { action: "switch", tab: "t2" });
    expect((await browser.do("click", third)).text).toContain("is stale");
    expect((await browser.do("click", { ref: browser.ref('"Close"') })).text).toMatch(/Tab t2 has closed[^]*"First"/);
    const { texts } = await browser.batch(
      ["click", third],
      ["navigate", { url: "back" }],
      ["navigate", { url: "forward" }],
      ["navigate", { url: "forward" }],
    );
    expect(texts.map((text) => /First|Reached \/third|no page to go/.exec(text)?.[0])).toEqual([
      "Reached /third",
      "First",
      "Reached /third",
      "no page to go",
    ]);
  });

  test.runIf(isFull)("a ref does not outlive a load in its frame, in a frameset too", async () => {
    const shop = await site({
      "/": `<frameset cols="30%,*"><frame src="/menu"><frame name="main" src="/one"></frameset>`,
      "/menu": `<a href="/two" target="main">Two</a>`,
      "/one": `${TELL}<button onclick="tell('one')">Peek</button>`,
      "/two": `${TELL}<button onclick="tell('two')">Peek</button>`,
    });
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    const { text } = await browser.batch(
      ["click", { ref: browser.ref('"Two"') }],
      ["click", { ref: browser.ref("Peek") }],
    );
    expect(text).toContain("is stale");
    await browser.do("click", { ref: browser.ref("Peek") });
    expect(shop.told()).toEqual(["two"]);
    expect((await browser.do("text")).text).toMatch(/Two\s+Peek/);
  });

  test.runIf(isFull)("a slow handler, a scaled frame and an emptied document are no errors", async () => {
    const shop = await site({
      "/": `${TELL}<button onclick="for (const end = Date.now() + 3500; Date.now() < end; ); tell('slow')">Slow</button>
        <button onclick="document.documentElement.remove()">Vanish</button>
        <iframe src="/inner" style="position:fixed;top:100px;left:0;border:0;transform:scale(2);transform-origin:0 0"></iframe>`,
      "/inner": `${TELL}<button style="position:fixed;top:50px;left:50px;height:20px" onclick="tell('inner')">Peek</button>`,
    });
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    const { texts } = await browser.batch(
      ["click", { ref: browser.ref("Slow") }],
      ["click", { x: 120, y: 220 }],
      ["click", { ref: browser.ref("Vanish") }],
      ["snapshot", {}],
    );
    expect(texts.map((text) => text.split("\n")[0])).toEqual([
      ...["Slow", "Peek", "Vanish"].map((name) => `Clicked button "${name}".`),
      "The page is empty.",
    ]);
    expect(shop.told()).toEqual(["slow", "inner"]);
  });

  test.runIf(isFull)("what is covered, disabled or out of the picture is not pressed", async () => {
    const shop = await site({
      "/": `${TELL}<button onclick="tell('under')">Under</button><button disabled>Off</button>
        <div style="position:fixed;inset:0" onclick="tell('cover')"></div>`,
    });
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    expect((await browser.do("click", { ref: browser.ref("Under") })).text).toContain("is covered by another element");
    expect((await browser.do("click", { ref: browser.ref("Off") })).text).toContain("is disabled");
    expect((await browser.do("click", { x: 1280, y: 5 })).text).toContain("outside the screenshot");
    expect(shop.told()).toEqual([]);
  });

  test.runIf(isFull)("a popup's dialog and a page's plea not to leave are answered like any other", async () => {
    const shop = await site({
      "/": `<button onclick="window.open('/popup')">Pop</button><script>onbeforeunload = (event) => event.preventDefault()</script>`,
      "/popup": `<script>alert("Popped")</script>`,
    });
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    await browser.do("click", { ref: browser.ref("Pop") });
    expect((await browser.do("wait")).text).toContain('(alert): "Popped"');
    await browser.do("dialog", { accept: true });
    expect((await browser.do("navigate", { url: `${shop.origin}/next` })).text).toContain("(beforeunload)");
    expect((await browser.do("dialog", { accept: true, expect: { url: "/next" } })).text).toContain("Reached /next");
  });
});
