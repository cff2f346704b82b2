import type { AgentModel } from "../../core/ensemble.ts";
import type { Model } from "../../core/model.ts";
import type { Policy } from "../../core/policy.ts";
import type { ModelChoice } from "../../models/ensembles/load.ts";
import { classifier } from "../../policies/classifier.ts";
import { modePolicy, modeTools } from "../../policies/modes.ts";
import { rulesPolicy } from "../../policies/rules.ts";
import type { Tools } from "../../tools/combine.ts";
import type { Agent } from "./agent.ts";

/** What an agent's `policy` comes to. */
export function policiesOf(
  { name, policy = {} }: Agent,
  loadModel: (choice: ModelChoice) => Promise<AgentModel>,
): Policy[] {
  const policies = [...(policy.mode ? [modePolicy(policy.mode, name)] : []), rulesPolicy(policy)];
  if (!policy.classifier) return policies;
  const { model } = policy.classifier;
  const load = async (): Promise<Model> => {
    const loaded = await loadModel(model);
    if ("stream" in loaded) return loaded;
    throw new Error("it needs one model, not several.");
  };
  const id = typeof model === "string" ? model : "modelId" in model ? String(model.modelId) : model.id;
  return [...policies, { classifier: classifier({ ...policy.classifier, model: { id, load } }) }];
}

/** An agent's tools, and those that its mode brings. */
export function toolsOf({ tools = {}, policy: { mode } = {} }: Agent): Tools {
  return mode ? [modeTools(mode), tools] : tools;
}
