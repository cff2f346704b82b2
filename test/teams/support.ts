import { agent } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";

/** An agent on a scripted model, which `model` also gives. */
export function member(name, script, { model: modelOptions, ...options } = {}) {
  return agent({
    name,
    model: scriptedModel(script, { id: `scripted/${name}`, ...modelOptions }),
    retry: { attempts: 1 },
    ...options,
  });
}

/** Says the results of its last turn, once it has had `turns`. */
export const thenReport =
  (...turns) =>
  ({ step, results }) =>
    turns[step] ?? results.join(" | ");

export const toolNames = ({ model }) => model.requests.at(-1).tools.map(({ name }) => name);
export const lastText = ({ model }) => model.requests.at(-1).messages.at(-1).text;
