export type { Script, ScriptedReply, ScriptView } from "./script.ts";
export { type ScriptedModel, scriptedModel } from "./scripted-model.ts";
