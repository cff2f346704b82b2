import { plural } from "../../core/text.ts";
import { unavailable } from "../../tools/a2a/failures.ts";
import { type RemoteAgentOptions, withDefaults } from "../../tools/a2a/options.ts";
import type { Check } from "./check.ts";

/** It reads the card, and sends no message. */
export async function checkRemoteAgent(key: string, options: RemoteAgentOptions): Promise<Check[]> {
  const name = `remote agent ${key}`;
  try {
    const { Peer } = await import("../../tools/a2a/peer.ts");
    const { version, endpoint, card } = await Peer.connect(withDefaults(options));
    const { streaming, pushNotifications } = card.capabilities ?? {};
    const facts = [plural(card.skills.length, "skill"), streaming && "streaming", pushNotifications && "push"];
    return [
      { name, status: "ok", message: `A2A ${version} at ${endpoint.origin}, ${facts.filter(Boolean).join(", ")}` },
    ];
  } catch (error) {
    return [{ name, status: "failed", message: unavailable(key, error) }];
  }
}
