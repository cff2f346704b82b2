// How the console does on a run of 10,000 events, in real Chromium against a real server. Build first.
import { signInWith } from "../test/console/gallery.ts";
import { DESKTOP, startScene } from "../test/console/support.ts";
import { launchChromium } from "../test/support/chromium.ts";

const ROUNDS = 5;
const FRAMES = 200;

/** Runs in the page: the time of each frame while the list is scrolled from its end to its start. */
const SCROLL = `(async () => {
  const list = document.querySelector(".rows");
  const times = [];
  for (let frame = ${FRAMES}, last = performance.now(); frame >= 0; frame--) {
    list.scrollTop = (list.scrollHeight * frame) / ${FRAMES};
    await new Promise(requestAnimationFrame);
    times.push(-last + (last = performance.now()));
  }
  return times;
})()`;

const at = (share: number, values: number[]) =>
  Math.round(values.toSorted((a, b) => a - b)[Math.floor(share * values.length)] ?? NaN);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

const browser = await launchChromium();
const scene = await startScene(browser);
try {
  const run = await scene.start("Audit 3400 orders");
  const page = await browser.newPage({ viewport: DESKTOP });
  await signInWith(page, scene.url, scene.admin.token);
  const [opening, switching, frames]: number[][] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    await page.goto("about:blank");
    opening.push(
      await timed(() =>
        page.goto(`${scene.url}/console/#/runs/${run.id}`).then(() => page.getByText("Finished. Audited").waitFor()),
      ),
    );
    frames.push(...(await page.evaluate<number[]>(SCROLL)));
    switching.push(
      await timed(() =>
        page
          .getByRole("button", { name: "Waterfall" })
          .click()
          .then(() => page.locator(".bar-of").first().waitFor()),
      ),
    );
  }
  console.table({
    events: (await scene.store.audit.events(run.id)).length,
    "from a blank tab to the last row, ms": at(0.5, opening),
    "to the waterfall, ms": at(0.5, switching),
    "a frame while scrolling, median ms": at(0.5, frames),
    "a frame while scrolling, p95 ms": at(0.95, frames),
    "elements on the page": await page.locator("*").count(),
  });
} finally {
  await scene.close();
  await browser.close();
}
