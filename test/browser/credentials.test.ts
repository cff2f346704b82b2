import { describe, expect, test } from "vitest";
import { canBrowse, drive, site } from "./support.ts";

describe.skipIf(!canBrowse)("credentials", () => {
  test("one reaches its own origin, and no model, journal, screenshot or other origin, however short it is", async () => {
    const [user, pin] = ["zq jx", "k§9&w"];
    const other = await site({ "/": `<input aria-label="Elsewhere">` });
    const shop = await site({
      "/": `<form action="/in"><input name="u" aria-label="User" style="position:fixed;top:0;left:0;width:200px;height:30px">
        <input name="p" type="password" aria-label="PIN" style="margin-top:50px"><button>Log in</button></form>
        <iframe src="${other.origin}"></iframe>`,
      "/in": (_, request) => {
        const { u, p } = Object.fromEntries(new URL(request.url, "http://site").searchParams);
        return `<title>${u}</title><p style="position:fixed;top:0;left:0;margin:0;width:200px;height:40px;text-transform:uppercase">Hello ${u}</p>
          <p style="margin-top:60px"><a href="/x?p=${encodeURIComponent(p)}">Link</a><button onclick="alert('${p}')">Peek ${p}</button>`;
      },
    });
    const credentials = { user: { origin: shop.origin, value: user }, pin: { origin: shop.origin, value: pin } };
    const browser = await drive({ hosts: [shop.host, other.host], credentials });
    await browser.do("navigate", { url: shop.origin });
    const { description } = browser.model.requests[0].tools.find(({ name }) => name === "browser_type");
    expect(description).toContain(`\`pin\` (${shop.origin})`);
    const [name, secret, elsewhere] = ['"User"', '"PIN"', "Elsewhere"].map((text) => ({ ref: browser.ref(text) }));
    const zoom = ["screenshot", { region: [5, 5, 150, 25] }];

    expect((await browser.do("type", { ...elsewhere, credential: "pin" })).text).toContain(
      `is typed only at ${shop.origin}`,
    );
    const typed = await browser.batch(zoom, ["type", { ...name, credential: "user" }], zoom);
    expect(typed.texts[1]).toMatch(/textbox "User" .*: \[hidden\]/);
    expect((await browser.do("key", { keys: "ctrl+a ctrl+c" })).text).toContain("cannot be edited or copied");
    await browser.batch(["type", { ...secret, credential: "pin" }], ["key", { keys: "shift+Tab End x" }]);
    const pasted = await browser.batch(["click", elsewhere], ["key", { keys: "ctrl+v" }]);
    expect(pasted.text).toContain("pasting is refused");
    expect((await browser.do("drag", { path: [name, elsewhere] })).text).toContain("is refused");

    expect((await browser.do("click", { ref: browser.ref("Log in") })).on.form.fields).toEqual([
      "u=[hidden]",
      "p=[hidden]",
    ]);
    expect((await browser.approve()).text).toContain("/in?u=[hidden]&p=[hidden]");
    expect(shop.hits.at(-1)).toBe(`GET /in?${new URLSearchParams({ u: user, p: pin }).toString()}`);
    const seen = await browser.batch(
      ["text", {}],
      zoom,
      ["snapshot", { query: "zq" }],
      ["click", { ref: browser.ref("Peek") }],
    );
    expect(seen.texts).toEqual(
      ["HELLO [hidden]", "Zoomed", "Nothing matches", '(alert): "[hidden]"'].map((part) =>
        expect.stringContaining(part),
      ),
    );
    // A filled field and a greeting look the same only if both are painted over.
    expect(seen.images[0].data).toBe(typed.images[1].data);
    expect(seen.images[0].data).not.toBe(typed.images[0].data);

    const kept = JSON.stringify([await browser.runtime.audit.events("last"), browser.model.requests, other.hits]);
    expect(kept).toContain("Log in");
    expect(kept).not.toMatch(/zq(\s|\+|%20)jx|k(§|%C2%A7)9/i);
  });
});
