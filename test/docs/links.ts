import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { type Page, ROOT } from "../../scripts/manual/page.ts";

/** Where a relative link leads. `page` is set if that is a page of the manual. */
function follow(url: string, from: Page, pages: Page[]) {
  const [file, anchor] = decodeURI(url).split("#");
  const path = file ? posix.join(posix.dirname(from.path), file) : from.path;
  return { path, anchor, page: pages.find((page) => page.path === path) };
}

export function brokenLinks(pages: Page[]): string[] {
  return pages.flatMap((from) =>
    from.links
      .filter(({ url }) => {
        if (URL.canParse(url)) return false;
        const { path, anchor, page } = follow(url, from, pages);
        if (anchor !== undefined) return !page?.headings.some((heading) => heading.anchor === anchor);
        return !page && !existsSync(join(ROOT, path));
      })
      .map(({ url, line }) => `${from.path}:${line}: ${url}`),
  );
}

/** The rows of a page's tables whose first cell passes the test, with the pages or sections that they link to. */
export function entryIn(from: Page, pages: Page[], isWanted: (firstCell: string) => boolean): string {
  return from.text
    .split("\n")
    .flatMap((row, index) => {
      const firstCell = /^\|(.+?)(?<!\\)\|/.exec(row)?.[1];
      if (firstCell === undefined || !isWanted(firstCell)) return [];
      const targets = from.links.filter(({ line }) => line === index + 1).map(({ url }) => follow(url, from, pages));
      return [row, ...targets.map(({ page, anchor }) => (page ? sectionOf(page, anchor) : ""))];
    })
    .join("\n");
}

function sectionOf({ text, headings }: Page, anchor: string | undefined): string {
  const start = headings.find((heading) => heading.anchor === anchor);
  if (!start) return text;
  const end = headings.find(({ line, depth }) => line > start.line && depth <= start.depth);
  return text
    .split("\n")
    .slice(start.line, end && end.line - 1)
    .join("\n");
}
