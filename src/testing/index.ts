export { replay, ReplayError, type ReplayOptions } from "../evals/replay/replay.ts";
export type { ContractCase } from "./contracts/case.ts";
export { engineContract } from "./contracts/engine.ts";
export { modelContract, type ModelSubject } from "./contracts/model.ts";
export { sandboxContract } from "./contracts/sandbox.ts";
export { storeContract } from "./contracts/store.ts";
export {
  fakeAnthropic,
  fakeGemini,
  fakeOpenAiChat,
  fakeOpenAiResponses,
  type FakeOptions,
  type FakeProvider,
  type FakeScript,
  type FakeTurn,
  type Fault,
  type RawEvent,
} from "./fakes/index.ts";
export type { Script, ScriptedReply, ScriptView } from "./script.ts";
export { type ScriptedModel, scriptedModel } from "./scripted-model.ts";
export { simulate, type Simulation } from "./simulator/simulate.ts";
