import type { Json, JsonObject } from "../../core/json.ts";
import type { ProviderCall } from "../../core/model.ts";
import { objectOf, objectsOf } from "../fields.ts";
import type { Settings } from "../protocol.ts";
import { namesOf } from "../schema/keywords.ts";
import { isBeforeGemini3 } from "./traits.ts";

/** What Google's own tools did, read from a reply's parts and from the other fields of each of its candidates. */
export function providerCallsOf(parts: JsonObject[], candidates: JsonObject[], settings: Settings): ProviderCall[] {
  const grounding = candidates.map(({ groundingMetadata }) => objectOf(groundingMetadata));
  const sources = grounding.flatMap(({ groundingChunks }) => objectsOf(groundingChunks));
  const queries = namesOf(grounding.flatMap(({ webSearchQueries = [] }) => webSearchQueries)).filter(Boolean);
  const pages = candidates.flatMap(({ urlContextMetadata }) => objectsOf(objectOf(urlContextMetadata).urlMetadata));

  function inputsOf(tool: string): Json[] {
    if (tool === "codeExecution")
      return parts.flatMap(({ executableCode }) => (executableCode ? [executableCode] : []));
    if (tool === "urlContext")
      return namesOf(pages.map(({ retrievedUrl = null }) => retrievedUrl)).map((url) => ({ url }));
    if (!/^(googleSearch|enterpriseWebSearch)/.test(tool)) {
      return sources.some((source) => (tool === "googleMaps" ? source.maps : source.retrievedContext)) ? [{}] : [];
    }
    // Older models are billed for each prompt that searched, and newer ones for each query.
    return isBeforeGemini3(settings.model) && queries.length > 0 ? [{ queries }] : queries.map((query) => ({ query }));
  }

  return (settings.providerTools ?? []).flatMap(({ definition, usdPerCall }) =>
    Object.keys(definition)
      .map((key) => key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()))
      .flatMap((tool) => inputsOf(tool).map((input) => ({ tool, input, usd: usdPerCall }))),
  );
}
