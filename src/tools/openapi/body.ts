import type { JsonObject } from "../../core/json.ts";
import { objectOf, objectsOf, textOf } from "../../models/fields.ts";
import { isBinary } from "./dialect.ts";
import type { Operation } from "./operations.ts";
import { type Encoding, encodingOf, isJsonType } from "./parameters.ts";
import type { RequestSchemas } from "./schemas.ts";
import type { Spec } from "./spec.ts";

export interface Body {
  format: (typeof FORMATS)[number];
  mediaType: string;
  required: boolean;
  /** Converted. */
  schema: JsonObject;
  /** Set if the body is an object with a fixed set of fields, which can then be arguments of their own. */
  fields: Fields | undefined;
  /** For the fields of a form that declare a style. */
  styles: Map<string, Encoding>;
  /** For the fields of a form that declare a media type. */
  contentTypes: Map<string, string>;
  /** The parts of a multipart body that are files. */
  files: Set<string>;
}

interface Fields {
  properties: Map<string, JsonObject>;
  required: string[];
}

/** In order of preference. */
const FORMATS = ["json", "form", "multipart", "text", "file"] as const;
const HARMLESS = ["type", "title", "description", "default", "examples", "deprecated", "properties", "required"];
const MAX_PARTS = 50;

const FILE: JsonObject = {
  type: "object",
  description: "A file. Give its content as `text` or as `base64`.",
  properties: Object.fromEntries(["text", "base64", "filename", "contentType"].map((key) => [key, { type: "string" }])),
  additionalProperties: false,
};

export function bodyOf({ method, fields }: Operation, spec: Spec, schemas: RequestSchemas): Body | undefined {
  const request = spec.follow(fields.requestBody);
  const required = request.required === true;
  const [chosen] = Object.entries(objectOf(request.content))
    .map(([mediaType, content]) => ({
      mediaType,
      content: objectOf(content),
      format: formatOf(mediaType, objectOf(content)),
    }))
    .toSorted((a, b) => FORMATS.indexOf(a.format) - FORMATS.indexOf(b.format));
  if (!chosen) return undefined;
  if (method === "GET" || method === "HEAD") {
    if (required) throw new Error(`it needs a body, which a ${method} cannot carry`);
    return undefined;
  }
  const { format, content } = chosen;
  const mediaType = format === "json" && chosen.mediaType.includes("*") ? "application/json" : chosen.mediaType;
  if (/[^ -~]/.test(mediaType)) throw new Error("the media type of its body is not legal");
  const body: Body = { format, mediaType, required, schema: FILE, fields: undefined, ...encodingsOf(content) };
  if (format === "file") return body;

  const declared = schemas.convert(objectOf(content.schema));
  const description = textOf(request.description);
  if (format === "text")
    return { ...body, schema: { type: "string", description: `${description} (${mediaType})`.trim() } };
  body.schema = { ...declared, ...(description !== "" && { description }) };
  body.fields = fieldsOf(declared, schemas);
  if (format === "multipart") markFiles(body, schemas);
  return body;
}

function formatOf(mediaType: string, content: JsonObject): Body["format"] {
  const schema = objectOf(content.schema);
  if (isJsonType(mediaType)) return "json";
  if (/^application\/x-www-form-urlencoded\b/i.test(mediaType)) return "form";
  if (/^multipart\/form-data\b/i.test(mediaType)) return "multipart";
  if (isBinary(schema)) return "file";
  if (/^(\*|application)\/\*(\+json)?$/.test(mediaType) && Object.keys(schema).length > 0) return "json";
  return /^text\/[^*]|[/+](xml|yaml|x-yaml|x-ndjson|graphql|sql)\b/i.test(mediaType) ? "text" : "file";
}

function encodingsOf(content: JsonObject): Pick<Body, "styles" | "contentTypes" | "files"> {
  const declared = Object.entries(objectOf(content.encoding)).map(([name, each]) => [name, objectOf(each)] as const);
  const styled = declared.filter(([, each]) => ["style", "explode", "allowReserved"].some((key) => key in each));
  const typed = declared.filter(([, { contentType }]) => /^[\w.+-]+\/[\w.+-]+$/.test(textOf(contentType)));
  return {
    styles: new Map(styled.map(([name, each]) => [name, encodingOf(name, "query", each)])),
    contentTypes: new Map(typed.map(([name, { contentType }]) => [name, textOf(contentType)])),
    files: new Set(),
  };
}

/** Nothing if listing the fields one by one would lose some of what the schema says. */
function fieldsOf(schema: JsonObject, schemas: RequestSchemas): Fields | undefined {
  const fields: Fields = { properties: new Map(), required: [] };
  const parts = [schema];
  for (const part of parts) {
    const { allOf, additionalProperties = false, ...own } = schemas.open(part);
    const isPlain = Object.keys(own).every((keyword) => HARMLESS.includes(keyword)) && additionalProperties === false;
    if (!isPlain || ![own.type ?? "object"].flat().includes("object")) return undefined;
    if (parts.push(...objectsOf(allOf)) > MAX_PARTS) return undefined;
    for (const [name, property] of Object.entries(objectOf(own.properties))) {
      const earlier = fields.properties.get(name);
      if (property !== false)
        fields.properties.set(name, earlier ? { allOf: [earlier, property] } : objectOf(property));
    }
    fields.required.push(...[own.required ?? []].flat().map(textOf));
  }
  const isComplete = fields.properties.size > 0 && fields.required.every((name) => fields.properties.has(name));
  return isComplete ? fields : undefined;
}

/** A model cannot write bytes, so it describes each file with an object. */
function markFiles({ fields, files }: Body, schemas: RequestSchemas): void {
  for (const [name, property] of fields?.properties ?? []) {
    const schema = schemas.open(property);
    const isList = isBinary(schemas.open(objectOf(schema.items)));
    if (!isList && !isBinary(schema)) continue;
    const description = `${textOf(schema.description)} ${textOf(FILE.description)}`.trim();
    fields?.properties.set(name, isList ? { ...schema, items: FILE } : { ...FILE, description });
    files.add(name);
  }
}
