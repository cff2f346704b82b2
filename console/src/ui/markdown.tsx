import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { escapeText } from "../../../src/display/escape.ts";
import { Output } from "./text.tsx";

/** The parser's time grows faster than its input, and with its nesting. Past these, the text is shown as it is. */
const MAX_LENGTH = 20_000;
const MAX_MARKERS = 2000;
const DEEP_NESTING = /^(?:[ \t]*(?:[>*+-]|\d+[.)])(?=[ \t>])){20}/m;

const PLUGINS = [remarkGfm];

function webAddress(href: string | undefined): URL | undefined {
  const url = URL.parse(href ?? "");
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

// HTML in the text is shown as text: the library builds elements, and never parses markup.
const COMPONENTS: Components = {
  // A link says where it leads, whatever its words claim.
  a({ href, children }) {
    const url = webAddress(href);
    if (!url) return children;
    return (
      <a href={url.href} target="_blank" rel="noopener noreferrer nofollow">
        {children}
        {!(children === href && href?.startsWith(url.origin)) && <span className="host"> ({url.host})</span>}
      </a>
    );
  },
  // Fetching an image would tell its host whatever is in its address.
  img: ({ alt }) => <span className="muted">[image not loaded{alt && `: ${alt}`}]</span>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  // The page's own outline must not be one that a model can add to.
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, "strong"])),
};

/** What a model or a tool wrote. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const isHeavy = text.length > MAX_LENGTH || text.split(/[*_[\]~]/).length > MAX_MARKERS || DEEP_NESTING.test(text);
  if (isHeavy) return <Output text={text} />;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {escapeText(text)}
      </ReactMarkdown>
    </div>
  );
});
