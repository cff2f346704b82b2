// node scripts/screenshots.ts writes the README's picture of the console. With a folder, it writes every view there
// instead, at desktop and phone width and in both themes. Build first.
import { join } from "node:path";
import { furnish, show, signInWith, viewsOf } from "../test/console/gallery.ts";
import { DESKTOP, PHONE, startScene } from "../test/console/support.ts";
import { launchChromium } from "../test/support/chromium.ts";

const [folder, only = ""] = process.argv.slice(2);
const browser = await launchChromium();
const scene = await startScene(browser);

async function openPage(options: object) {
  const page = await browser.newPage(options);
  await signInWith(page, scene.url, (await scene.as("morgan", "admin")).token);
  return page;
}

try {
  const views = viewsOf(await furnish(scene));
  if (folder === undefined) {
    const page = await openPage({ viewport: { width: 1200, height: 740 }, deviceScaleFactor: 1.5 });
    await show(page, scene.url, views[1]);
    await page.screenshot({ path: join(import.meta.dirname, "../docs/console.png") });
  }
  for (const [size, viewport] of folder === undefined ? [] : Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    const page = await openPage({ viewport });
    for (const view of views.filter(([name]) => new RegExp(only).test(name))) {
      await show(page, scene.url, view);
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(folder, `${size}-${colorScheme}-${view[0]}.png`) });
      }
    }
  }
} finally {
  await scene.close();
  await browser.close();
}
