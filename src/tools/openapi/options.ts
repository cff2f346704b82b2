import { MAX_TIMER_MS } from "../../core/clock.ts";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { HEADER_NAME, shorten, suggest } from "../../core/text.ts";
import { type Exposure, EXPOSURES } from "../../core/tool.ts";
import { checkOverrides, type ToolOverrides } from "../overrides/options.ts";
import { type Declared, DECLARED_KEYS, misdeclaredIn } from "../provenance/declared.ts";

export type OpenApiAuth =
  | { type: "bearer"; token: string }
  | { type: "basic"; username: string; password?: string }
  /** `in` and `name` can be left out if the spec declares one API key. */
  | { type: "apiKey"; value: string; in?: "header" | "query" | "cookie"; name?: string }
  /** The client credentials grant. The secret goes in basic authentication, unless `sendIn` is "body". */
  | {
      type: "oauth2";
      tokenUrl: string;
      clientId: string;
      clientSecret: string;
      scopes?: readonly string[];
      audience?: string;
      sendIn?: "header" | "body";
    };

/** Lists of patterns, in which `*` stands for any run of characters. */
export type OperationFilter = { [Field in (typeof FILTER_FIELDS)[number]]?: readonly string[] };

export interface OpenApiOptions extends Declared {
  /** The path or URL of an OpenAPI 3.0 or 3.1 document, in JSON or YAML. */
  spec: string;
  /** Replaces the spec's `servers`. */
  baseUrl?: string;
  auth?: OpenApiAuth | readonly OpenApiAuth[];
  /** Sent with every call. */
  headers?: Readonly<Record<string, string>>;
  /** Keeps the operations that match every list given. */
  include?: OperationFilter;
  /** Drops the operations that match any list given. */
  exclude?: OperationFilter;
  /** A header that carries each write's idempotency key. Every write is then taken to be safe to repeat. */
  idempotencyHeader?: string;
  exposure?: Exposure;
  /** Overrides by operation name or pattern. Their hooks name operations of this API. */
  tools?: ToolOverrides;
  /** How long one call may take. 60,000 by default. */
  timeoutMs?: number;
  /** 10,000,000 by default. */
  maxResponseBytes?: number;
}

export const FILTER_FIELDS = ["operations", "tags", "methods", "paths"] as const;
export const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"] as const;
/** In base64 this still fits the largest result that the journal keeps. */
export const MAX_RESPONSE_BYTES = 32_000_000;

const KEYS = ["spec", "baseUrl", "auth", "headers", "include", "exclude", "idempotencyHeader", "exposure", "tools"];
const LIMITS = { timeoutMs: MAX_TIMER_MS, maxResponseBytes: MAX_RESPONSE_BYTES };
const AUTH_FIELDS = {
  bearer: { required: ["token"], optional: [] },
  basic: { required: ["username"], optional: ["password"] },
  apiKey: { required: ["value"], optional: ["in", "name"] },
  oauth2: { required: ["tokenUrl", "clientId", "clientSecret"], optional: ["scopes", "audience", "sendIn"] },
};

/** Says what is wrong with the option at `key`. It shows no value that could be a credential. */
type Refuse = (key: string, problem: string) => Error;

export function checkApiOptions(name: string, options: OpenApiOptions, refuseAt?: Refuse): void {
  if (typeof name !== "string" || name.trim() === "") throw new FairleadError("usage", "An API needs a name.");
  const where = `The API \`${name}\``;
  const refuse = refuseAt ?? ((key, problem) => new FairleadError("usage", `${where}, in \`${key}\`: ${problem}`));
  rejectUnknownOptions(where, options, [...KEYS, ...DECLARED_KEYS, ...Object.keys(LIMITS)]);
  const { spec, baseUrl, headers = {}, idempotencyHeader, exposure } = options;
  if (!isText(spec)) throw refuse("spec", "It must be the path or URL of an OpenAPI document.");
  const misdeclared = misdeclaredIn(options);
  if (misdeclared) throw refuse(misdeclared, "It must be true or false.");
  if (isUrl(spec)) checkUrl("spec", spec, refuse);
  if (baseUrl !== undefined) checkUrl("baseUrl", baseUrl, refuse);
  for (const [header, value] of Object.entries(headers)) {
    const shown = shorten(header.replace(/[\s:].*/s, " …"), 60);
    if (!HEADER_NAME.test(header)) throw refuse("headers", `\`${shown}\` is not a legal name for a header.`);
    if (!isOneLine(value)) throw refuse("headers", `\`${shown}\` must be one line of ASCII text.`);
  }
  if (idempotencyHeader !== undefined && !HEADER_NAME.test(idempotencyHeader)) {
    throw refuse("idempotencyHeader", 'It must be the name of a header, as in "Idempotency-Key".');
  }
  if (exposure !== undefined && !EXPOSURES.includes(exposure)) {
    throw refuse("exposure", `There is no such exposure.${suggest(exposure, EXPOSURES)}`);
  }
  for (const [key, value] of Object.entries(options)) {
    const most = Object.entries(LIMITS).find(([limited]) => limited === key)?.[1];
    if (most && value !== undefined && !(typeof value === "number" && value > 0 && value <= most)) {
      throw refuse(key, `It must be a number above 0, and at most ${most}.`);
    }
  }
  for (const auth of authOf(options)) checkAuth(auth, where, refuse);
  for (const key of ["include", "exclude"] as const) {
    rejectUnknownOptions(`${where}, in \`${key}\`,`, options[key] ?? {}, FILTER_FIELDS);
    if (!Object.values(options[key] ?? {}).every((list) => list === undefined || isTextList(list))) {
      throw refuse(key, 'Each field must be a list of patterns, as in { "tags": ["orders"] }.');
    }
    const odd = options[key]?.methods?.find((method) => !METHODS.some((known) => known === method.toLowerCase()));
    if (odd !== undefined) throw refuse(key, `There is no method \`${odd}\`.${suggest(odd, METHODS)}`);
  }
  checkOverrides(options.tools ?? {});
}

export function authOf({ auth = [] }: OpenApiOptions): OpenApiAuth[] {
  return [auth].flat();
}

export function isUrl(spec: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(spec);
}

export function checkAuth(auth: OpenApiAuth, where: string, refuse: Refuse): void {
  if (!isRecord(auth) || !Object.hasOwn(AUTH_FIELDS, auth.type)) {
    throw refuse("auth", 'It needs a `type`: "bearer", "basic", "apiKey" or "oauth2".');
  }
  const { required, optional } = AUTH_FIELDS[auth.type];
  rejectUnknownOptions(`${where}, in \`auth\`,`, auth, ["type", ...required, ...optional]);
  const given = new Map<string, unknown>(Object.entries(auth));
  const missing = required.find((key) => !isText(given.get(key)));
  if (missing) throw refuse("auth", `It needs \`${missing}\` to be text that is not empty.`);
  const broken = ["token", "value"].find((key) => given.has(key) && !isOneLine(given.get(key)));
  if (broken) throw refuse("auth", `Its \`${broken}\` must be one line of ASCII text.`);
  if (auth.type === "basic" && auth.username.includes(":")) throw refuse("auth", "A `username` cannot hold a colon.");
  if (auth.type === "oauth2") {
    checkUrl("auth", auth.tokenUrl, refuse);
    if (!isTextList(auth.scopes ?? [])) throw refuse("auth", "Its `scopes` must be a list.");
    if (!["header", "body"].includes(auth.sendIn ?? "header")) throw refuse("auth", '`sendIn` is "header" or "body".');
  }
  if (auth.type !== "apiKey") return;
  if (!["header", "query", "cookie"].includes(auth.in ?? "header")) {
    throw refuse("auth", '`in` is "header", "query" or "cookie".');
  }
  if (auth.name !== undefined && auth.in !== "query" && !HEADER_NAME.test(auth.name)) {
    throw refuse("auth", "Its `name` is not legal for a header or a cookie.");
  }
}

export function checkUrl(key: string, text: string, refuse: Refuse): void {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) throw refuse(key, "The URL must start with http:// or https://.");
  if (url.username || url.password) throw refuse(key, 'Move the user and password to `auth`, with "type": "basic".');
}

const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";
const isTextList = (value: unknown) => Array.isArray(value) && value.every(isText);
const isOneLine = (value: unknown) => typeof value === "string" && !/[^\t -~]/.test(value.trim());
