import { AxeBuilder } from "@axe-core/playwright";

/** What axe finds serious on a page, and whether it is too wide. */
export async function faultsOn(page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const overflows = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll(".scroll, dialog")].some(
      (each) => each.scrollWidth > each.clientWidth,
    ),
  );
  return [
    ...violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ...(overflows ? ["it scrolls sideways"] : []),
  ];
}
