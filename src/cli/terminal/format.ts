import { isAbsolute, relative } from "node:path";
import type { Run, Usage } from "../../core/journal/view.ts";
import { totalTokens } from "../../core/model.ts";
import { formatUsd, plural, shorten } from "../../core/text.ts";
import { formatDuration } from "../../display/duration.ts";
import { escapeLine, showJson } from "../../display/escape.ts";
import { cyan, green, red, yellow } from "./style.ts";

const PREVIEW_LENGTH = 200;

export function formatAge(time: string): string {
  const ms = Date.now() - Date.parse(time);
  return ms < 60_000 ? "just now" : `${formatDuration(ms).split(" ")[0]} ago`;
}

/** In the local time zone, as `2026-03-01 14:05:09`. */
export function formatTime(time: number | string): string {
  const date = new Date(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace("T", " ");
}

/** Dollars, or tokens where the price is unknown. Empty if nothing was used. */
export function formatCost(usage: Usage): string {
  const tokens = totalTokens(usage);
  if (usage.usd) return formatUsd(usage.usd);
  return tokens > 0 ? plural(tokens, "token") : "";
}

const STATUS_STYLES = { done: green, failed: red, waiting: yellow, stopped: yellow, running: cyan };

export function formatStatus(status: Run["status"]): string {
  return STATUS_STYLES[status](status);
}

export function previewText(text: string): string {
  return escapeLine(shorten(text.trim(), PREVIEW_LENGTH)).replace(/ {2,}/g, " ");
}

/** The start of a value, on one line. Empty for a call with no arguments. */
export function previewJson(value: unknown): string {
  const json = shorten(showJson(value), PREVIEW_LENGTH);
  return json === "{}" ? "" : json;
}

/** Relative to the working folder, if it is inside it. */
export function shortPath(path: string): string {
  const inside = relative(process.cwd(), path);
  return inside === "" || inside.startsWith("..") || isAbsolute(inside) ? path : inside;
}

export function joinFacts(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}
