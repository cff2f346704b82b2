import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { INPUT_REQUESTS } from "./relayed.ts";
import { isCheckable } from "./schemas.ts";

const MAX_MESSAGE_LENGTH = 4000;
const MAX_URL_LENGTH = 8000;
const MAX_FORM_LENGTH = 100_000;
const DONE = { type: "string", enum: ["done"] };

/** What a server asks of a person: to fill in a form, or to visit a page. */
export type Elicitation = { message: string; form: JsonObject } | { message: string; url: string };

export type ElicitResponse = { action: "accept"; content?: JsonObject } | { action: "decline" | "cancel" };

export type Answer = NonNullable<ToolContext["resumed"]>["answer"];

/** Reads the parameters of an `elicitation/create`. Nothing if it cannot be put to a person. */
export function readElicitation(params: Json | undefined): Elicitation | undefined {
  if (!isJsonObject(params) || typeof params.message !== "string") return undefined;
  const message = shorten(params.message, MAX_MESSAGE_LENGTH);
  if (params.mode === "url") {
    // The parsed form spells a look-alike host in Punycode, and holds no space or control character.
    const url = typeof params.url === "string" ? URL.parse(params.url) : null;
    return url && /^https?:$/.test(url.protocol) && url.href.length <= MAX_URL_LENGTH
      ? { message, url: url.href }
      : undefined;
  }
  const given = params.requestedSchema ?? {};
  if ((params.mode ?? "form") !== "form" || !isJsonObject(given)) return undefined;
  const form: JsonObject = { ...given, type: "object" };
  // Only we may mark a question as one for the client.
  delete form[INPUT_REQUESTS];
  return JSON.stringify(form).length <= MAX_FORM_LENGTH && isCheckable(form) ? { message, form } : undefined;
}

/** The question always says which server is asking, since its words are the server's. */
export function toQuestion(server: string, asked: Elicitation): { question: string; schema: JsonObject } {
  if ("url" in asked) {
    const question = `The MCP server \`${server}\` asks you to open ${asked.url} and then answer "done". It says: ${asked.message}`;
    return { question, schema: DONE };
  }
  const { required, ...form } = asked.form;
  const defaults = defaultsOf(form);
  const needed = Array.isArray(required)
    ? required.filter((field) => typeof field === "string" && !Object.hasOwn(defaults, field))
    : [];
  return {
    question: `The MCP server \`${server}\` asks: ${asked.message}`,
    schema: { ...form, ...(needed.length > 0 && { required: needed }) },
  };
}

export function toResponse(asked: Elicitation, answer: Answer): ElicitResponse {
  if (answer?.decision !== "answered") return { action: "decline" };
  if ("url" in asked) return { action: "accept" };
  return { action: "accept", content: { ...defaultsOf(asked.form), ...(isJsonObject(answer.value) && answer.value) } };
}

function defaultsOf({ properties }: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([name, field]) =>
      isJsonObject(field) && field.default !== undefined && field.default !== null ? [[name, field.default]] : [],
    ),
  );
}
