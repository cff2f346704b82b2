import { glob, suggest } from "../core/text.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { checkReceiver, type NotificationOptions } from "../runtime/notifications/options.ts";
import type { Settings } from "./schema.ts";
import type { Source } from "./source.ts";

export function readNotifications(
  { notifications = {} }: Settings,
  agents: readonly Agent[],
  source: Source,
): Record<string, NotificationOptions> {
  const names = agents.map(({ name }) => name);
  for (const [name, options] of Object.entries(notifications)) {
    source.check(["notifications", name], () => checkReceiver(name, options));
    const stray = options.agents?.find((pattern) => !names.some(glob(pattern)));
    if (stray !== undefined)
      throw source.mistake(["notifications", name, "agents"], `\`${stray}\` matches no agent.${suggest(stray, names)}`);
  }
  return notifications;
}
