import type { JsonObject } from "../../../src/index.ts";
import { objectsOf } from "../../../src/models/fields.ts";
import { loadModel, type ModelConfig } from "../../../src/models/providers.ts";
import type { FakeProvider } from "../../../src/testing/fakes/index.ts";

export const PNG = { mediaType: "image/png", data: Buffer.from("\x89PNG....", "latin1").toString("base64") } as const;
export const PDF = { mediaType: "application/pdf", name: "a.pdf", data: btoa("%PDF-1.4 one page") } as const;

export function gemini({ provider }: FakeProvider, name = "gemini-3.8-flash", config: ModelConfig = {}) {
  return loadModel(`google/${name}`, { google: { ...provider, models: { [name]: config } } }, {});
}

export function chunk(parts: JsonObject[], finishReason?: string, others: JsonObject = {}): JsonObject {
  return { candidates: [{ content: { role: "model", parts }, ...(finishReason && { finishReason }), ...others }] };
}

/** The parts of each content of the last request. */
export function partsOf(fake: FakeProvider): JsonObject[][] {
  return objectsOf(fake.requests.at(-1)?.body.contents).map(({ parts }) => objectsOf(parts));
}
