import type { Run } from "../core/journal/view.ts";
import type { Runtime } from "../runtime/runtime.ts";

const PAGE = 50;

/** Every run, or those that a search finds, newest first, read a page at a time. */
export async function* eachRun(runtime: Runtime, search?: string): AsyncGenerator<Run> {
  for (let before: string | undefined; ;) {
    const page = await runtime.list({ search, before, limit: PAGE });
    yield* page;
    if (page.length < PAGE) return;
    before = page.at(-1)?.id;
  }
}
