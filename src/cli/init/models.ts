import type { Env } from "../../config/config.ts";
import { FairleadError } from "../../core/errors.ts";
import { suggest } from "../../core/text.ts";
import { BUILT_IN_PROVIDERS, type BuiltInProvider, builtInProvider } from "../../models/built-in.ts";

interface ModelChoice {
  value: string;
  hint: string;
}

/** The variable that shows the provider to be in use: its key or, where it needs none, its address. */
function variableSetFor({ keyVariables, baseUrlVariable = "" }: BuiltInProvider, env: Env): string | undefined {
  return (keyVariables.length > 0 ? keyVariables : [baseUrlVariable]).find((name) => env[name]?.trim());
}

/** Each built-in provider's default model. Those that the environment is set up for come first. */
export function modelChoices(env: Env): ModelChoice[] {
  return Object.entries(BUILT_IN_PROVIDERS)
    .map(([name, provider]) => ({ name, provider, variable: variableSetFor(provider, env) }))
    .toSorted((a, b) => Number(!a.variable) - Number(!b.variable))
    .map(({ name, provider: { defaultModel, keyVariables }, variable }) => ({
      value: `${name}/${defaultModel}`,
      hint: variable ? `${variable} is set` : `needs ${keyVariables[0] ?? "no key"}`,
    }));
}

/** A new config has no `providers`, so only a built-in one will do. */
export function checkModelName(model: string): void {
  const [, provider] = /^([^/]+)\/./.exec(model) ?? [];
  if (provider === undefined) {
    throw new FairleadError("usage", `\`${model}\` does not name a model. Name it as \`provider/model\`.`);
  }
  if (builtInProvider(provider)) return;
  const known = suggest(provider, Object.keys(BUILT_IN_PROVIDERS));
  const advice = "For a server of your own, start with one of these, then add it under `providers`.";
  throw new FairleadError("usage", `No provider is named \`${provider}\`.${known} ${advice}`);
}

export function keyAdvice(model: string, env: Env): string[] {
  const provider = builtInProvider(model.split("/")[0] ?? "");
  const [variable] = provider?.keyVariables ?? [];
  if (!provider || variable === undefined || variableSetFor(provider, env)) return [];
  return [`${variable} is not set. Set it, or put ${variable}=... in a file named .env beside the config.`];
}
