import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import type { Policy } from "../core/policy.ts";
import { glob } from "../core/text.ts";
import type { Truth } from "./truth.ts";

export interface Destinations {
  /** Private data may go to these unasked. */
  safe?: readonly string[];
  /** Private data asks before it goes to these, even in a run that has read nothing untrusted. */
  public?: readonly string[];
}

/** One address, host, path or channel, with nothing in it that a service might read as a second one. */
const PLAIN = /^#?[\w.+/:-]+(@[\w.:-]+)?$/;
const SEPARATOR = /([@/:])/;
/** What may stand round a name that still means it, as in `git@github.com:acme/site` or `ftp://me@acme.com:21/a`. */
const BEFORE = ["", "*/", "*:", "*/*@"];
const AFTER = ["", "/*", ":*"];
/** No real one is longer. */
const MAX_LENGTH = 2000;

/**
 * Whether a destination is among the patterns, in which `*` stops at `@`, `/` and `:`, and a host stands for any port.
 * There is no answer for one that is oddly spelt, or that only a looser reading of a pattern would take in.
 */
export function destinationMatcher(where: string, patterns: readonly string[]): (destination: string) => Truth {
  if (!Array.isArray(patterns) || patterns.some((pattern) => typeof pattern !== "string" || pattern.trim() === ""))
    throw new FairleadError("usage", `${where} must be a list of patterns, as in ["*@example.com"].`);
  const compiled = patterns.map((written: string) => {
    const pattern = spellPattern(where, written);
    const bare = pattern.replace(/^#/, "");
    const loosely = BEFORE.flatMap((before) => AFTER.map((after) => glob(before + bare + after)));
    return { pattern, parts: pattern.split(SEPARATOR).map(glob), loosely };
  });
  return (written) => {
    if (compiled.length === 0) return false;
    const destination = written.toLowerCase();
    if (destination.length > MAX_LENGTH || !PLAIN.test(destination) || destination.split("/").includes(".."))
      return undefined;
    const spellings = [destination, destination.replace(/:\d+$/, "")];
    const isExact = spellings
      .map((spelling) => spelling.split(SEPARATOR))
      .some((given) =>
        compiled.some(
          ({ pattern, parts }) =>
            pattern === "*" ||
            (parts.length === given.length && parts.every((matches, at) => matches(given[at] ?? ""))),
        ),
      );
    if (isExact) return true;
    const bare = spellings.map((spelling) =>
      spelling.replace(/^#|\.(?=[/:])|(\.git|[./]+)$/g, "").replace(/\+[^@]*@/, "@"),
    );
    const mayFit = compiled.some(({ pattern, loosely }) =>
      bare.some((spelling) => pattern.startsWith(`${spelling}/`) || loosely.some((matches) => matches(spelling))),
    );
    return mayFit ? undefined : false;
  };
}

/** Of a web address only the host is a destination, so a pattern with a path could never match. */
function spellPattern(where: string, written: string): string {
  const pattern = written.trim().toLowerCase();
  const [, host = pattern, path = ""] = /^(?:https?|wss?|ftp):\/\/([^/]+)\/?(.*)$/s.exec(pattern) ?? [];
  if (/^\**$/.test(path)) return host;
  throw new FairleadError(
    "usage",
    `${where} has \`${written}\`, but only a URL's host is compared. Write \`${host}\`.`,
  );
}

/** Doubt makes a destination public, and never safe. */
export function destinationRater(destinations: Destinations): NonNullable<Policy["rate"]> {
  rejectUnknownOptions("`policy.destinations`", destinations, ["safe", "public"]);
  const isSafe = destinationMatcher("`policy.destinations.safe`", destinations.safe ?? []);
  const isPublic = destinationMatcher("`policy.destinations.public`", destinations.public ?? []);
  return (destination) => (isPublic(destination) !== false ? "public" : isSafe(destination) ? "safe" : undefined);
}
