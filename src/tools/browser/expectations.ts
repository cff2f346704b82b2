import { setTimeout as sleep } from "node:timers/promises";
import type { Expectation } from "../../core/gui.ts";
import { squeeze } from "./credentials.ts";
import type { Turn } from "./turn.ts";

export const EXPECT_MS = 5000;
const POLL_MS = 100;

const has = (whole: string, part: string) => squeeze(whole).toLowerCase().includes(squeeze(part).toLowerCase());

/** The parts that do not hold now. They are tested on what the model may see, so that none can probe a credential. */
export async function unmet({ browser }: Turn, { text, noText, url, title, element }: Expectation): Promise<string[]> {
  const { active: tab, credentials } = browser;
  if (!tab || tab.isLoading) return [tab ? "the page is still loading" : "no page is open"];
  try {
    const shown = text === undefined && noText === undefined ? "" : await tab.text();
    const lines = element ? await tab.read() : [];
    const isThere = lines.some(
      ({ role, name, content }) => role === element?.role && has(name || content, element.name ?? ""),
    );
    const quote = JSON.stringify;
    return [
      text !== undefined && !has(shown, text) && `the page does not say ${quote(text)}`,
      noText !== undefined && has(shown, noText) && `the page still says ${quote(noText)}`,
      url !== undefined && !credentials.url(tab.page.url(), Infinity).includes(url) && `the URL lacks ${quote(url)}`,
      title !== undefined &&
        !has(credentials.scrub(await tab.page.title()), title) &&
        `the title lacks ${quote(title)}`,
      element &&
        !isThere &&
        `there is no ${element.role}${element.name === undefined ? "" : ` ${quote(element.name)}`}`,
    ].filter((part) => typeof part === "string");
  } catch {
    return ["the page could not be read"];
  }
}

/** Gives what is still unmet when the time is up. */
export async function awaitExpectation(
  turn: Turn,
  expectation: Expectation,
  ms: number,
  signal: AbortSignal,
): Promise<string[]> {
  const deadline = performance.now() + ms;
  for (;;) {
    const parts = await unmet(turn, expectation);
    if (parts.length === 0 || performance.now() >= deadline) return parts;
    await sleep(POLL_MS, undefined, { signal });
  }
}
