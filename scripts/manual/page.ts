import { globSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import Slugger from "github-slugger";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString } from "mdast-util-to-string";
import { visit } from "unist-util-visit";

export const ROOT = join(import.meta.dirname, "../..");

/** A fenced block. `note` is what follows the language on the fence, and `line` is the fence's own. */
export interface Block {
  language: string;
  note: string;
  code: string;
  line: number;
}

export interface Page {
  /** From the repository's root, with forward slashes. */
  path: string;
  text: string;
  blocks: Block[];
  links: { url: string; line: number }[];
  /** With the anchors that GitHub gives them. */
  headings: { anchor: string; depth: number; line: number }[];
}

export function parsePage(path: string, text: string): Page {
  const page: Page = { path, text, blocks: [], links: [], headings: [] };
  const slugger = new Slugger();
  visit(fromMarkdown(text), (node) => {
    const line = node.position?.start.line ?? 1;
    if (node.type === "code")
      page.blocks.push({ language: node.lang ?? "", note: node.meta ?? "", code: node.value, line });
    if (node.type === "heading") page.headings.push({ anchor: slugger.slug(toString(node)), depth: node.depth, line });
    if ("url" in node) page.links.push({ url: node.url, line });
  });
  return page;
}

export function readManual(): Page[] {
  return globSync(["README.md", "CONTRIBUTING.md", "docs/*.md", "examples/*/README.md"], { cwd: ROOT })
    .toSorted()
    .map((path) => parsePage(path.replaceAll(sep, "/"), readFileSync(join(ROOT, path), "utf8")));
}
