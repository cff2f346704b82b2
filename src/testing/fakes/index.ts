export { fakeAnthropic } from "./anthropic.ts";
export { fakeGemini } from "./gemini/fake.ts";
export { fakeOpenAiChat } from "./openai-chat.ts";
export { fakeOpenAiResponses } from "./responses/index.ts";
export type { FakeOptions, FakeProvider, FakeScript, FakeTurn, Fault, RawEvent } from "./types.ts";
