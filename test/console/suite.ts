import { afterAll, afterEach, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../support/chromium.ts";
import { signInWith } from "./gallery.ts";
import { DESKTOP, startScene } from "./support.ts";

/** One server and one browser for a file's tests. Call it inside a `describe`. */
export function consoleSuite({ clears = true } = {}) {
  let browser;
  const suite = {
    scene: undefined,
    /** A page that is not signed in. The test fails if it throws, breaks its policy, or asks anything of another origin. */
    async newPage(options = {}) {
      const context = await browser.newContext({ viewport: DESKTOP, ...options });
      context.setDefaultTimeout(20_000);
      const faults = [];
      context.on("weberror", (error) => faults.push(error.error().message));
      context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
      context.on(
        "request",
        (request) =>
          request
            .url()
            .replace(/^blob:/, "")
            .startsWith(suite.scene.url) || faults.push(request.url()),
      );
      onTestFinished(async () => {
        await context.close();
        expect(faults).toEqual([]);
      });
      return context.newPage();
    },
    async open(route = "", { as = ["morgan", "admin"], ...options } = {}) {
      const page = await suite.newPage(options);
      await signInWith(page, suite.scene.url, (await suite.scene.as(...as)).token, route);
      return page;
    },
  };
  beforeAll(async () => {
    browser = await launchChromium();
    suite.scene = await startScene(browser);
  });
  afterEach(() => clears && suite.scene.clear());
  afterAll(() => Promise.all([suite.scene?.close(), browser?.close()]));
  return suite;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const sees = (page, text) => page.getByText(text).first().waitFor();
export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** Presses a key once the request on the page takes decisions. */
export async function decideBy(page, key) {
  await page.locator("[aria-keyshortcuts=a]:enabled").waitFor();
  await page.keyboard.press(key);
}
