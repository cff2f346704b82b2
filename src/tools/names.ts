import { legalName } from "../core/tool-name.ts";

/** What the tools of a server or an API start with, as in `github__`. */
export function toolPrefix(name: string): string {
  return `${name.trim().replace(/[^a-zA-Z0-9_-]/gu, "_")}__`;
}

/** A tool answers to its own name, and to the legal one that a model is shown. */
export function namesOf(name: string): string[] {
  return [...new Set([name, legalName(name)])];
}
