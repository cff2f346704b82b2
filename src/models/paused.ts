import type { Message, UserMessage } from "../core/model.ts";

const GO_ON: UserMessage = { role: "user", text: "[Go on.]" };

/** Only the provider that paused a reply can go on from it. Any other needs a message after it, or it refuses the history. */
export function promptAfterPauses(messages: readonly Message[], origin: string): Message[] {
  const prompted: Message[] = [];
  let isPaused = false;
  for (const message of messages) {
    if (isPaused && message.role === "assistant") prompted.push(GO_ON);
    prompted.push(message);
    if (message.role !== "tools") isPaused = message.role === "assistant" && message.native?.origin !== origin;
  }
  return isPaused ? [...prompted, GO_ON] : prompted;
}
