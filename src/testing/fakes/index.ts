export { fakeAnthropic } from "./anthropic.ts";
export { fakeOpenAiChat } from "./openai-chat.ts";
export type { FakeOptions, FakeProvider, FakeScript, FakeTurn, Fault, RawEvent } from "./types.ts";
