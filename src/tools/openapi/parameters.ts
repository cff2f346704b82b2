import type { JsonObject } from "../../core/json.ts";
import { HEADER_NAME, shorten } from "../../core/text.ts";
import { objectOf, objectsOf, textOf } from "../../models/fields.ts";
import type { Operation } from "./operations.ts";
import type { Spec } from "./spec.ts";

export type Place = "path" | "query" | "header" | "cookie";

/** How a value is written. */
export interface Encoding {
  name: string;
  style: string;
  explode: boolean;
  allowReserved?: boolean;
  /** The value is written as JSON text first. */
  isJson?: boolean;
}

export interface Parameter extends Encoding {
  place: Place;
  required: boolean;
  /** As the spec has it. */
  schema: JsonObject;
}

/** The first is the default. */
const STYLES: Record<Place, [string, ...string[]]> = {
  path: ["simple", "label", "matrix"],
  query: ["form", "spaceDelimited", "pipeDelimited", "deepObject"],
  header: ["simple"],
  cookie: ["form"],
};
const PLACES = ["path", "query", "header", "cookie"] as const;

/** Headers that say who calls, where the request goes, how it is framed or what its method is. They are never arguments. */
const PROTECTED_HEADER =
  /^(accept(-encoding)?|authorization|connection|content-(type|length)|cookie|expect|forwarded|host|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|x-forwarded-.*|x-(http-)?method(-override)?)$/i;

export const PLACEHOLDER = /\{([^{}/]+)\}/g;

/** Those of the path come first. Throws if the operation cannot be called as it is described. */
export function parametersOf({ path, fields }: Operation, spec: Spec): Parameter[] {
  if (!path.startsWith("/") || /(^|[/\\])(\.|%2e){1,2}([/\\?#]|$)|[^ -~\xa0-\uffff]/i.test(path)) {
    throw new Error("its path must start with a slash, and hold no dot segment or control character");
  }
  const inPath = Array.from(path.matchAll(PLACEHOLDER), ([, name = ""]) => name);
  // A placeholder that nothing declares is text, and an operation's own parameter replaces that of its path.
  const declared = [
    ...inPath.map((name) => ({ name, in: "path", schema: { type: "string" } })),
    ...objectsOf(fields.parameters).map((parameter) => spec.follow(parameter)),
  ].map(readParameter);
  const idOf = ({ place, name }: Parameter) => `${place} ${place === "header" ? name.toLowerCase() : name}`;
  return [...new Map(declared.map((parameter) => [idOf(parameter), parameter])).values()].filter(({ place, name }) =>
    place === "path" ? inPath.includes(name) : place !== "header" || !PROTECTED_HEADER.test(name),
  );
}

export function encodingOf(name: string, place: Place, fields: JsonObject): Encoding {
  const style = textOf(fields.style) || STYLES[place][0];
  if (!STYLES[place].includes(style)) {
    throw new Error(`\`${shorten(name, 60)}\` has the style \`${shorten(style, 60)}\`, which a ${place} cannot hold`);
  }
  const explode = typeof fields.explode === "boolean" ? fields.explode : style === "form";
  return { name, style, explode, allowReserved: place === "query" && fields.allowReserved === true };
}

export function isJsonType(mediaType: string): boolean {
  return /^[\w.+-]+\/([\w.+-]+\+)?json\s*(;|$)/i.test(mediaType);
}

function readParameter(fields: JsonObject): Parameter {
  const name = textOf(fields.name);
  const place = PLACES.find((each) => each === fields.in);
  if (name === "") throw new Error("a parameter has no name");
  if (!place) throw new Error(`the parameter \`${shorten(name, 60)}\` is not in the path, query, header or cookie`);
  if ((place === "header" || place === "cookie") && !HEADER_NAME.test(name)) {
    throw new Error(`\`${shorten(name, 60)}\` is not a legal name for a ${place}`);
  }
  const [mediaType = "", content] = Object.entries(objectOf(fields.content))[0] ?? [];
  const { description, deprecated, example } = fields;
  return {
    ...encodingOf(name, place, fields),
    isJson: isJsonType(mediaType),
    place,
    required: place === "path" || fields.required === true,
    schema: {
      ...objectOf(fields.schema ?? objectOf(content).schema),
      ...(typeof description === "string" && { description }),
      ...(deprecated === true && { deprecated }),
      ...(example !== undefined && { example }),
    },
  };
}
