import { isJsonObject, type Json, type JsonObject } from "../../../core/json.ts";
import { objectOf, objectsOf, textOf } from "../../../models/fields.ts";
import { checkImage, checkPdf } from "../images.ts";
import { checkSchema, demand, isBlank } from "../rules.ts";
import type { FakeOptions, FakeRequest } from "../types.ts";
import { checkComputerUse } from "./computer.ts";
import { checkKeywords } from "./schema-rules.ts";
import type { Signer } from "./signatures.ts";

const FIELDS = new Set([
  "contents",
  "systemInstruction",
  "tools",
  "toolConfig",
  "generationConfig",
  "safetySettings",
  "cachedContent",
  "labels",
  "serviceTier",
]);

export function modelOf({ path }: FakeRequest): string {
  return /([^/]+):streamGenerateContent/.exec(path)?.[1] ?? "";
}

export function isOld(model: string): boolean {
  return /^gemini-[12]\b/.test(model);
}

export function checkGeminiRequest(request: FakeRequest, options: FakeOptions, signer: Signer): void {
  const { body, path } = request;
  const query = new URLSearchParams(path.split("?")[1]);
  demand(query.get("alt") === "sse", "This fake only streams events: add `alt=sse`.");
  demand(!query.has("key"), "The key must not be in the URL.");
  for (const field of Object.keys(body)) demand(FIELDS.has(field), `Unknown name "${field}": Cannot find field.`);
  checkConfig(request, options);
  checkContents(objectsOf(body.contents), modelOf(request), signer);
  checkComputerUse(body);
}

function checkConfig(request: FakeRequest, options: FakeOptions): void {
  const { body, path } = request;
  const old = isOld(modelOf(request));
  const tools = objectsOf(body.tools);
  const names = new Set<string>();
  for (const { name, parametersJsonSchema: schema } of tools.flatMap((tool) => objectsOf(tool.functionDeclarations))) {
    checkName(name);
    demand(!names.has(name), `Duplicate function declaration found: ${name}`);
    names.add(name);
    // Older clients send `parameters`, in OpenAPI's dialect, which is not checked.
    if (schema === undefined) continue;
    checkSchema(name, schema, options);
    checkKeywords(`The schema of \`${name}\``, schema);
  }
  const showsCalls = objectOf(body.toolConfig).includeServerSideToolInvocations === true;
  if (path.includes("/publishers/")) demand(!showsCalls, "Vertex has no `includeServerSideToolInvocations`.");
  else if (names.size > 0 && tools.some((tool) => !tool.functionDeclarations && !tool.computerUse)) {
    demand(showsCalls && !old, "Built-in tools beside functions need Gemini 3 and `includeServerSideToolInvocations`.");
  }

  const { thinkingConfig, responseMimeType, responseJsonSchema } = objectOf(body.generationConfig);
  const { thinkingLevel, thinkingBudget } = objectOf(thinkingConfig);
  demand(!thinkingLevel || (thinkingBudget === undefined && !old), "A thinking level needs Gemini 3, and no budget.");
  if (responseJsonSchema === undefined) return;
  demand(responseMimeType === "application/json", "A response schema needs a `responseMimeType`.");
  demand(!old || tools.length === 0, "Function calling with a response mime type: 'application/json' is unsupported");
  checkKeywords("The response schema", responseJsonSchema);
}

function checkContents(contents: JsonObject[], model: string, signer: Signer): void {
  demand(contents.at(-1)?.role === "user", "The last content must be the user's.");
  let open: JsonObject[] = [];
  for (const [index, { role, parts: given }] of contents.entries()) {
    const where = `contents.${index}`;
    const parts = objectsOf(given);
    const each = (field: string) => objectsOf(parts.map((part) => part[field] ?? null));
    demand(role === "user" || role === "model", `${where}: the role must be "user" or "model".`);
    demand(role === "user" || contents[index - 1]?.role === "user", `${where}: the model speaks only after the user.`);
    demand(parts.length > 0, `${where}: parts must not be empty.`);
    for (const part of parts) checkPart(where, part, model, signer);

    const responses = each("functionResponse");
    demand(responses.length === open.length, `${where}: there must be as many function responses as calls before it.`);
    demand(open.length === 0 || parts.length === open.length, `${where}: function responses must stand alone.`);
    for (const [position, { id, name, response, parts: media }] of responses.entries()) {
      demand(
        name === open[position]?.name && id === open[position]?.id,
        `${where}: a response does not match its call.`,
      );
      demand(isJsonObject(response), `${where}: a response must be an object.`);
      demand(
        !media || !isOld(model) || model.includes("computer-use"),
        `${where}: this model takes no media in a function response.`,
      );
      for (const { inlineData } of objectsOf(media)) checkMedia(where, objectOf(inlineData));
    }

    open = each("functionCall");
    for (const { name, args = {} } of open) {
      checkName(name);
      demand(
        role === "model" && isJsonObject(args),
        `${where}: a call must be the model's, with an object as \`args\`.`,
      );
    }
    const first = parts.find(({ functionCall }) => functionCall);
    demand(
      !first || first.thoughtSignature || isOld(model),
      `${where}: a function call is missing a thought_signature.`,
    );
  }
}

function checkPart(where: string, part: JsonObject, model: string, signer: Signer): void {
  const { text, inlineData, thoughtSignature: signature } = part;
  demand(text === undefined || signature || !isBlank(text), `${where}: a text part is empty.`);
  if (inlineData) checkMedia(where, objectOf(inlineData));
  const isValid = signature === undefined || signer.accepts(model, part);
  demand(isValid, `${where}: a thought signature is foreign, or on another part than its own.`);
}

function checkMedia(where: string, { mimeType, data }: JsonObject): void {
  demand(mimeType !== "image/gif", `${where}: Unsupported MIME type: image/gif`);
  (textOf(mimeType).startsWith("image/") ? checkImage : checkPdf)(where, mimeType, data);
}

function checkName(name: Json | undefined): asserts name is string {
  demand(/^[a-z_][\w.:-]{0,127}$/i.test(textOf(name)), `The function name ${JSON.stringify(name)} is not legal.`);
}
