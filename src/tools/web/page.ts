import { type IncomingMessage, STATUS_CODES } from "node:http";
import { ToolError } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import { decodeBody } from "../charset.ts";
import { readBody } from "./body.ts";
import { toMarkdown } from "./markdown.ts";

const HTML = /^(text\/html|application\/xhtml\+xml)$/;
const TEXT = /^text\/|[/+](x-)?(json|ndjson|jsonl|xml|yaml|toml|javascript|sh|sql)$/;
const UNTYPED = /^(application\/octet-stream)?$/;

/** Only a page this short is taken for a challenge or a shell. A longer one is an article about them. */
const SHORT_PAGE_CHARS = 600;
const CHALLENGE_TITLE = /^(just a moment|attention required|access denied|pardon our interruption|robot check)\b/i;
const CHALLENGE_TEXT =
  /(verify|verifying|confirm|prove) (that )?you('re| are) (a )?(human|not a (ro)?bot)|checking your browser|are you a robot|enable javascript and cookies to continue|unusual traffic from your/i;
const CHALLENGE_MARKUP = /_cf_chl_opt|captcha-delivery\.com|_Incapsula_Resource|px-captcha/;
const SHELL_TEXT = /^\W*(loading|please wait)\W*$|^.{0,60}(enable|requires?|turn on) javascript.{0,80}$/is;

/** What the model is given for a response that is not a redirect. Anything but real content throws a `ToolError`. */
export async function readPage(url: URL, reply: IncomingMessage, signal: AbortSignal): Promise<string> {
  const { statusCode: status = 0, headers } = reply;
  const contentType = headers["content-type"] ?? "";
  const type = contentType.replace(/;.*/, "").trim().toLowerCase();
  if (headers["cf-mitigated"] === "challenge" || headers["x-amzn-waf-action"]) throw challenged(url);
  if (status < 200 || status > 299) {
    const said = await readBody(url, reply).then(
      (body) => decodeBody(body, contentType),
      () => "",
    );
    if (CHALLENGE_MARKUP.test(said) && status !== 404) throw challenged(url);
    const { kind, retryAfterMs } = classify({ status, headers }, Date.now());
    const detail = TEXT.test(type) && !HTML.test(type) ? said.trim().slice(0, 500) : "";
    const summary = `${url.href} answered ${status} ${STATUS_CODES[status] ?? ""}`.trim();
    throw new ToolError(detail ? `${summary}: ${detail}` : `${summary}.`, { kind, retryAfterMs });
  }

  const binary = () => new ToolError(`${url.href} is a binary file (${type || "no type"}). Only text can be fetched.`);
  if (!TEXT.test(type) && !UNTYPED.test(type)) throw binary();
  const text = decodeBody(await readBody(url, reply), contentType);
  const start = text.slice(0, 4096);
  if (start.includes("\0") || (UNTYPED.test(type) && start.includes("\uFFFD"))) throw binary();
  if (text.trim() === "") throw empty(url);
  const isHtml = HTML.test(type) || (type === "" && /^\s*<(!doctype html|html|head|body)\b/i.test(start));
  return isHtml ? readHtml(url, text, signal) : text;
}

async function readHtml(url: URL, html: string, signal: AbortSignal): Promise<string> {
  const { title, markdown } = await toMarkdown({ html, url: url.href }, signal);
  if (markdown.length < SHORT_PAGE_CHARS) {
    const marked = markdown.length < 100 && CHALLENGE_MARKUP.test(html);
    if (marked || CHALLENGE_TITLE.test(title) || CHALLENGE_TEXT.test(markdown)) throw challenged(url);
    if (/<script\b/i.test(html) && (markdown === "" || SHELL_TEXT.test(markdown))) {
      throw new ToolError(`${url.href} has no content until its JavaScript runs. Look for an API or another source.`);
    }
    if (markdown === "") throw empty(url);
  }
  return `${title && `Title: ${title}\n`}URL: ${url.href}\n\n${markdown}`;
}

const empty = (url: URL) => new ToolError(`${url.href} is an empty page. Look for another source.`);

function challenged(url: URL): ToolError {
  const message = `${url.href} answered with a bot challenge, not the page. Look for an API or another source.`;
  return new ToolError(message, { kind: "permission" });
}
