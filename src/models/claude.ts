/** The version in a Claude model's name, as Anthropic, Bedrock, Vertex or OpenRouter writes it. `undefined` for other models. */
export function claudeVersion(model: string): number | undefined {
  const [, major, minor = "0"] = /\bclaude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d))?(?!\d)/.exec(model) ?? [];
  return major === undefined ? undefined : Number(`${major}.${minor}`);
}
