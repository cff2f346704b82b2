import { fileURLToPath } from "node:url";
import { $RefParser, type FileInfo } from "@apidevtools/json-schema-ref-parser";
import { messageOf } from "../../core/errors.ts";
import { isJsonObject, isRecord, type Json, type JsonObject } from "../../core/json.ts";
import { plural, shorten } from "../../core/text.ts";
import type { Credentials } from "./http.ts";
import { specReader } from "./spec-files.ts";

/** An OpenAPI document and the files that it refers to. Every `$ref` in them is an absolute URL. */
export interface Spec {
  url: URL;
  root: JsonObject;
  /** What a `$ref` leads to in the end. Throws if that is nothing. */
  resolve(ref: string): JsonObject | boolean;
  /** The object itself, or what it refers to, with any fields that stood beside the `$ref`. */
  follow(value: Json | undefined): JsonObject;
}

const MAX_VALUES = 10_000_000;
const MAX_NESTING = 200;

/** Throws if the main file is unusable. A fault in another file, or in a reference, shows only when it is followed. */
export async function readSpec(url: URL, credentials: Credentials): Promise<Spec> {
  const parser = new $RefParser();
  const isJson = ({ data }: FileInfo) => typeof data === "string" && /^\s*\{\s*"/.test(data);
  // The parser would escape a `file:` URL a second time, and keeps no cause for a file that could not be read.
  const base = url.href.replace(/^file:/, "disk:");
  const unread = new Map<string, Error>();
  const reader = specReader(url, credentials);
  const read = ({ url: address }: FileInfo) =>
    reader(address.replace(/^disk:/, "file:")).catch((error: unknown) => {
      unread.set(address, new Error(messageOf(error).replace(/^fetch failed: /, "")));
      throw error;
    });
  const failure = await parser
    .resolve(base, {
      continueOnError: true,
      resolve: { file: false, http: false, confined: { canRead: true, read } },
      parse: {
        json: { canParse: isJson },
        yaml: { canParse: (file: FileInfo) => !isJson(file) },
        text: false,
        binary: false,
      },
    })
    .catch((error: unknown) => error);
  const files = new Map<string, Json | Error | undefined>([...Object.entries(parser.$refs.values()), ...unread]);
  const [root] = files.values();
  const name = url.protocol === "file:" ? fileURLToPath(url) : url.origin + url.pathname;
  const fault = root instanceof Error ? root : failure instanceof RangeError ? failure : undefined;
  if (fault) throw new Error(`${name} could not be read: ${causeOf(fault)}. Check the \`spec\`.`);
  checkVersion(root, name);
  for (const [address, file] of files) if (!(file instanceof Error)) normalise(file, address, name);

  const targets = new Map<string, JsonObject | boolean>();
  function resolve(ref: string): JsonObject | boolean {
    const refuse = (problem: string) => new Error(`\`${shorten(relativeTo(base, ref), 200)}\` ${problem}`);
    const file = files.get(ref.replace(/#.*/s, ""));
    if (file instanceof Error) throw refuse(`could not be read: ${causeOf(file)}`);
    let target: Json | undefined = targets.get(ref);
    try {
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the parser types all JSON as a schema
      target ??= parser.$refs.get(ref) as Json;
    } catch {
      throw refuse("leads nowhere");
    }
    if (target instanceof Error || (!isJsonObject(target) && typeof target !== "boolean"))
      throw refuse("leads nowhere");
    if (isJsonObject(target) && typeof target.$ref === "string") throw refuse("leads only to other references");
    targets.set(ref, target);
    return target;
  }

  function follow(value: Json | undefined): JsonObject {
    if (!isJsonObject(value)) return {};
    const { $ref, ...beside } = value;
    const target = typeof $ref === "string" && resolve($ref);
    return isJsonObject(target) ? { ...target, ...beside } : value;
  }

  return { url, root, resolve, follow };
}

function checkVersion(root: unknown, name: string): asserts root is JsonObject {
  if (isRecord(root) && root.swagger !== undefined) {
    throw new Error(`${name} is Swagger 2.0. Convert it to OpenAPI 3, as with \`npx swagger2openapi\`.`);
  }
  // Unquoted in YAML, 3.0 is the number 3.
  const version = isRecord(root) && ["string", "number"].includes(typeof root.openapi) ? String(root.openapi) : "";
  if (version === "") throw new Error(`${name} is not an OpenAPI document: it has no \`openapi\` version.`);
  if (!/^3($|\.[01]($|\.))/.test(version.trim())) {
    throw new Error(`${name} is OpenAPI ${shorten(version, 20)}, and only 3.0 and 3.1 are read.`);
  }
}

/** In place: makes references absolute and applies YAML's merge keys. Refuses aliases that loop, or multiply past the limit. */
function normalise(file: Json | undefined, address: string, name: string): void {
  let values = 0;
  function visit(value: Json | undefined, depth: number): void {
    if (++values > MAX_VALUES) throw new Error(`${name} is over the limit of ${plural(MAX_VALUES, "value")}.`);
    if (typeof value !== "object" || value === null) return;
    if (depth > MAX_NESTING) throw new Error(`${name} is nested more than ${MAX_NESTING} levels deep.`);
    for (const member of Object.values(value)) visit(member, depth + 1);
    if (Array.isArray(value)) return;
    if (typeof value.$ref === "string") value.$ref = URL.parse(value.$ref, address)?.href ?? value.$ref;
    if (!value["<<"]) return;
    const merged = [value["<<"]].flat().filter(isJsonObject);
    delete value["<<"];
    for (const [key, member] of merged.flatMap((each) => Object.entries(each))) {
      if (!Object.hasOwn(value, key) && key !== "__proto__") value[key] = member;
    }
  }
  visit(file, 0);
}

/** Only the first line: the others quote the file. */
function causeOf(error: Error): string {
  const [line = ""] = messageOf(error).split("\n");
  return line.replace(/^Error parsing \S+: /, "it is not valid JSON or YAML: ").replace(/\.$/, "");
}

function relativeTo(root: string, ref: string): string {
  const prefix = [root, new URL(".", root).href].find((each) => ref.startsWith(each));
  return ref.slice(prefix?.length ?? 0);
}
