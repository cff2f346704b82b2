import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { tempFolder } from "../support/runs.ts";
import { canBrowse, drive, site, TELL } from "./support.ts";

/** The command lines that name this folder. */
function processesIn(folder: string): string[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const line = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      return line.includes(folder) ? [line] : [];
    } catch {
      return [];
    }
  });
}

const ENDINGS = [
  ["bubblewrap", "SIGKILL"],
  ["bubblewrap", "close"],
  ["host", "SIGKILL"],
  ["host", "close"],
];

describe.skipIf(!canBrowse)("a browser's life", () => {
  test.for(isFull ? ENDINGS : ENDINGS.slice(0, 1))(
    "on %s, %s leaves no process or folder",
    async ([backend, ending]) => {
      const temp = tempFolder();
      const child = spawn(
        process.execPath,
        [fileURLToPath(import.meta.resolve("./orphan.ts")), tempFolder(), backend],
        {
          env: { ...process.env, TMPDIR: temp },
          stdio: ["pipe", "pipe", "inherit"],
        },
      );
      onTestFinished(() => void child.kill("SIGKILL"));
      expect(String(await once(child.stdout, "data"))).toContain("Opened tab t1");
      expect(processesIn(temp).join()).toContain("--remote-debugging-pipe");
      if (ending === "close") child.stdin.end();
      else child.kill("SIGKILL");
      await once(child, "exit");
      await expect.poll(() => [...processesIn(temp), ...readdirSync(temp)], { timeout: 10_000 }).toEqual([]);
    },
  );

  test("a missing Chromium fails the run with the way to get one", async () => {
    const browser = await drive({ executable: join(tempFolder(), "chromium") });
    const { run } = await browser.do("tabs", { action: "new" });
    expect([run.status, run.reason]).toEqual(["failed", expect.stringContaining("apt-get install chromium")]);
  });

  test.runIf(isFull)("a program that is no browser fails the run at once", async () => {
    const browser = await drive({ executable: "false" });
    expect((await browser.do("tabs", { action: "new" })).text).toContain("The browser did not start");
  });

  const HANGS = `${TELL}<button onclick="navigator.sendBeacon('/told?hung'); for (;;);">Spin</button>`;

  test.runIf(isFull)("a cancel does not wait for a hung page", async () => {
    const shop = await site({ "/": HANGS });
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    const clicking = browser.do("click", { ref: browser.ref("Spin") });
    await expect.poll(shop.told, { timeout: 10_000 }).toEqual(["hung"]);
    const start = performance.now();
    await browser.runtime.cancel("last");
    expect((await clicking).run.status).toBe("stopped");
    expect(performance.now() - start).toBeLessThan(2500);
  });

  test.runIf(isFull)("a hung page is reported, and navigating replaces it", async () => {
    const shop = await site({ "/": HANGS });
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    expect((await browser.do("click", { ref: browser.ref("Spin") })).text).toContain("The page is not responding");
    expect((await browser.do("navigate", { url: `${shop.origin}/next` })).text).toContain("Reached /next");
  });

  test.runIf(isFull)("a server that does not answer is reported, and waited for", async () => {
    const shop = await site({ "/": `<a href="/slow">Slow</a>` });
    const answer = shop.hold("/slow");
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    expect((await browser.do("click", { ref: browser.ref("Slow") })).text).toContain("still loading");
    answer();
    expect((await browser.do("wait", { expect: { text: "Late" } })).text).toContain("The expectation holds");
  });
});
