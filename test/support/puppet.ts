import { scriptedModel } from "../../src/testing/scripted-model.ts";

/**
 * A scripted model whose turns come from a plain async function. `use(tool, input)` makes one call, and gives the text
 * that the model is then shown. `played` settles when the function does.
 */
export function puppet(play) {
  let turn = Promise.withResolvers();
  let result;
  const use = (tool, input = {}) => {
    result = Promise.withResolvers();
    turn.resolve({ calls: [{ tool, input }] });
    return result.promise;
  };
  const played = play(use).finally(() => turn.resolve("Done."));
  played.catch(() => {});
  const model = scriptedModel(({ step, results }) => {
    if (step > 0) {
      turn = Promise.withResolvers();
      result.resolve(results[0]);
    }
    return turn.promise;
  });
  return { model, played };
}
