import type { Level } from "../effort.ts";

/** The first match holds. A level that a model lacks is refused, so the last rows claim only what all of a family have. */
const EFFORTS: [model: RegExp, levels: Level[]][] = [
  [/^(gpt-[34]|chatgpt-|gpt-5-chat)/, []],
  [/^gpt-[\d.]+-chat/, ["medium"]],
  [/^gpt-5-pro/, ["high"]],
  [/^gpt-5\.\d+-pro/, ["medium", "high", "xhigh"]],
  [/^(o\d|gpt-oss|gpt-5(\.1)?-codex)/, ["low", "medium", "high"]],
  [/^gpt-5\.\d+-codex/, ["low", "medium", "high", "xhigh"]],
  [/^gpt-5(-|$)/, ["minimal", "low", "medium", "high"]],
  [/^gpt-5\.1(-|$)/, ["none", "low", "medium", "high"]],
  [/^gpt-5\.[2-5](-|$)/, ["none", "low", "medium", "high", "xhigh"]],
  [/^gpt-(5\.|6-sol|[\d.]+-(luna|terra))/, ["none", "low", "medium", "high", "xhigh", "max"]],
  [/^gpt-\d/, ["low", "medium", "high", "xhigh", "max"]],
];

/** The reasoning efforts of an OpenAI model: none if it does not reason, and `undefined` if the name is not OpenAI's. */
export function effortsOf(model: string): Level[] | undefined {
  const name = model.replace(/^(openai\/|ft:)/, "");
  return EFFORTS.find(([pattern]) => pattern.test(name))?.[1];
}
