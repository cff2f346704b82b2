import { homedir } from "node:os";
import { sep } from "node:path";
import { isRecord } from "../core/json.ts";
import { MIN_SECRET_LENGTH } from "../core/secrets.ts";
import { closest, escapeRegExp } from "../core/text.ts";
import { isCredentialName } from "../tools/mcp/credentials.ts";
import type { Env } from "./config.ts";
import type { Path, Source } from "./source.ts";
import { MAX_NESTING } from "./tree.ts";

/** A `${...}` that has no value. */
export interface Gap {
  path: Path;
  problem: string;
}

const REFERENCE = /\$\$\{|\$\{((?:[^{}$]|\$(?!\{)|\$\{[^{}]*\})*)\}|\$\{/g;
const FORM = /^(?:(env|input):(?!-))?([A-Za-z_][\w.-]*|\/)(?::-(.*))?$/s;

/** Expands `${...}` in a config's text values, and remembers what it met. */
export class Variables {
  readonly gaps: Gap[] = [];
  /** Values that came from variables which look like credentials. */
  readonly secrets = new Set<string>();

  readonly #env: Env;
  readonly #named: Map<string, string>;
  readonly #inputs: Record<string, unknown>[];

  /** `inputs` are the prompts of a VS Code file. */
  constructor(env: Env, named: Record<string, string> = {}, inputs: unknown[] = []) {
    this.#env = env;
    this.#named = new Map(Object.entries({ userHome: homedir(), pathSeparator: sep, "/": sep, ...named }));
    this.#inputs = inputs.filter(isRecord);
  }

  define(name: string, value: string): void {
    this.#named.set(name, value);
  }

  /** A copy of the data with its text expanded. Tools, models and other live objects are kept as they are. */
  expandAll(value: unknown, path: Path = []): unknown {
    if (typeof value === "string") return this.expand(value, path);
    if (path.length > MAX_NESTING) return value;
    if (Array.isArray(value)) return value.map((item, index) => this.expandAll(item, [...path, index]));
    if (!isData(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.expandAll(item, [...path, key])]));
  }

  /** What has no value stays as it was written, and is noted in `gaps`. A value is never expanded again. */
  expand(text: string, path: Path): string {
    return text.replace(REFERENCE, (whole, inside: string | undefined) => {
      if (whole === "$${") return "${";
      const [, scope, name, fallback] = FORM.exec(inside ?? "") ?? [];
      if (name === undefined) {
        const problem = "A `${` here starts no variable. Write ${NAME} or ${NAME:-default}, or $${ for a literal ${.";
        this.gaps.push({ path, problem });
        return whole;
      }
      const value =
        scope === "input" ? this.#input(name) : ((scope ? undefined : this.#named.get(name)) ?? this.#read(name));
      if (value !== undefined) return value;
      if (fallback !== undefined) return this.expand(fallback, path);
      this.gaps.push({ path, problem: this.#whyUnset(scope === "input" ? inputVariable(name) : name, scope) });
      return whole;
    });
  }

  /** The text with no credential in it, however short. */
  conceal(text: string): string {
    return [...this.secrets]
      .toSorted((a, b) => b.length - a.length)
      .reduce((clean, secret) => {
        const escaped = escapeRegExp(secret);
        // A short one is hidden only where it stands alone, or it would eat words and line numbers.
        const pattern = secret.length >= MIN_SECRET_LENGTH ? escaped : `(?<![\\w:])${escaped}(?![\\w:])`;
        return clean.replace(new RegExp(pattern, "g"), "[redacted]");
      }, text);
  }

  /** An empty variable counts as unset. */
  #read(name: string, isSecret = isCredentialName(name)): string | undefined {
    const value = (Object.hasOwn(this.#env, name) && this.#env[name]) || undefined;
    if (value !== undefined && isSecret) this.secrets.add(value);
    return value;
  }

  #input(id: string): string | undefined {
    const input = this.#inputs.find((each) => each.id === id);
    const value = this.#read(inputVariable(id), input?.password === true || isCredentialName(id));
    return value ?? (typeof input?.default === "string" && input.default !== "" ? input.default : undefined);
  }

  #whyUnset(name: string, scope: string | undefined): string {
    const isEmpty = this.#env[name] === "";
    const similar = Object.keys(this.#env).filter((each) => Math.abs(each.length - name.length) <= 2);
    const meant = isEmpty || name.length < 6 ? undefined : closest(name, similar);
    const fix = scope === "input" ? "It stands in for the editor's prompt: set it" : "Set it";
    const or = scope === "input" ? "" : `, give a default as in \${${name}:-value}, or write $\${ for a literal \${`;
    return `The variable ${name} is ${isEmpty ? "empty" : "not set"}.${meant ? ` Closest: ${meant}.` : ""} ${fix} in the environment or in .env${or}.`;
  }
}

/** A plain object, as opposed to a tool, a toolset, a model or an instance of a class. */
export function isData(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  const isLive = [value.execute, value.stream, value.list].some((member) => typeof member === "function");
  return !isLive && (prototype === Object.prototype || prototype === null);
}

/** `github-token` is read from GITHUB_TOKEN. */
function inputVariable(id: string): string {
  return id
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/\W/g, "_")
    .toUpperCase();
}

const MAX_CAUSES = 5;

/** Why the entry that `title` names cannot be used. */
export function whyDisabled(title: string, gaps: readonly Gap[], source: Source): string {
  const causes = gaps.slice(0, MAX_CAUSES).map(({ path, problem }) => source.describe(path, problem));
  return `${title} is disabled. ${causes.join("\n")}`;
}
