import { parentPort, workerData } from "node:worker_threads";
import TurndownService from "turndown";

export interface Source {
  html: string;
  url: string;
}

export interface Converted {
  title: string;
  markdown: string;
}

/** As much of the DOM as the rules use. */
interface Element {
  nodeName: string;
  textContent: string | null;
  children: ArrayLike<Element>;
  getAttribute(name: string): string | null;
  closest(selector: string): Element | null;
  querySelector(selector: string): Element | null;
}

const DROPPED = ["script", "style", "noscript", "template", "svg", "canvas", "iframe", "object", "select"];

function convert({ html, url }: Source): Converted {
  const service = new TurndownService({ headingStyle: "atx", codeBlockStyle: "fenced", bulletListMarker: "-" });
  const rule = (tags: string[], replacement: (content: string, node: Element) => string) =>
    service.addRule(tags.join(), {
      filter: (node: Element) => tags.includes(node.nodeName.toLowerCase()),
      replacement,
    });
  let title = "";
  let base: string | undefined;
  const absolute = (link: string | null) => {
    const target = link === null ? null : URL.parse(link, base ?? url);
    if (!target || !["http:", "https:", "mailto:"].includes(target.protocol)) return undefined;
    return target.href.replaceAll("(", "%28").replaceAll(")", "%29");
  };

  rule(DROPPED, () => "");
  rule(["title"], (_, node) => {
    if (!node.closest("svg")) title ||= oneLine(node.textContent ?? "");
    return "";
  });
  rule(["base"], (_, node) => {
    base ??= absolute(node.getAttribute("href"));
    return "";
  });
  rule(["a"], (content, node) => {
    const href = absolute(node.getAttribute("href"));
    return href && content.trim() ? `[${oneLine(content)}](${href})` : content;
  });
  rule(["img"], (_, node) => {
    const alt = service.escape(oneLine(node.getAttribute("alt") ?? ""));
    const src = absolute(node.getAttribute("src"));
    return src && alt ? `![${alt}](${src})` : alt;
  });
  rule(["pre"], (_, node) => {
    const code = (node.textContent ?? "").trimEnd();
    const language = /language-([\w+#-]+)/.exec(node.querySelector("code")?.getAttribute("class") ?? "")?.[1] ?? "";
    const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
    return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
  });
  addTables(service);
  const markdown = service.turndown(html).trim();
  return { title, markdown };
}

/** A table that holds another, or has no header cell, is more likely a layout, and keeps its blocks. */
function addTables(service: TurndownService): void {
  const headerRows = new Map<Element | null, Element | null | undefined>();
  const headerRowOf = (node: Element) => {
    const table = node.closest("table");
    if (table && !headerRows.has(table)) {
      const holdsData = table.querySelector("th") && !table.querySelector("table");
      headerRows.set(table, holdsData ? table.querySelector("tr") : undefined);
    }
    return headerRows.get(table);
  };
  // Cells are read by their row, since the library skips the rules for an empty one.
  const cells = new Map<Element, string>();
  service.addRule("table", {
    filter: (node: Element) => /^(T[DHR]|THEAD|TBODY|TFOOT)$/.test(node.nodeName) && Boolean(headerRowOf(node)),
    replacement(content, node: Element) {
      if (node.nodeName === "TD" || node.nodeName === "TH") {
        cells.set(node, oneLine(content).replaceAll("|", "\\|"));
        return "";
      }
      if (node.nodeName !== "TR") return content;
      const row = Array.from(node.children, (cell) => cells.get(cell) ?? "");
      return `\n| ${row.join(" | ")} |${node === headerRowOf(node) ? `\n|${" --- |".repeat(row.length)}` : ""}\n`;
    },
  });
}

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin
parentPort?.postMessage(convert(workerData));
