// A morning at the desk, played through the HTTP API, so that the console has something to show.
import { createRuntime } from "fairlead";
import { createClient } from "fairlead/client";
import { journalFile } from "./shop.ts";

const UNTIL_IT_RESTS = { wait: 60 };

/** Leaves a question answered, a refund made, one denied and one waiting. Says whether that one does wait. */
export async function workTheMorning(url: string): Promise<boolean> {
  const { chat, email, morgan } = await clientsOf(url);

  await chat.start({ prompt: "What was in order 1047?", ...UNTIL_IT_RESTS });

  const lantern = await email.start({
    prompt: "The lantern in order 1044 leaks oil. Please refund it.",
    ...UNTIL_IT_RESTS,
  });
  for (const { id } of lantern.waits) await morgan.approve(id, UNTIL_IT_RESTS);

  const sextant = await chat.start({
    prompt: "I no longer need the sextant in order 1045. Refund it.",
    ...UNTIL_IT_RESTS,
  });
  const reason = "It was delivered in March, and returns close after 30 days.";
  for (const { id } of sextant.waits) await morgan.deny(id, { reason, ...UNTIL_IT_RESTS });

  const bell = await chat.start({ prompt: "The bell in order 1042 arrived cracked. Refund it.", ...UNTIL_IT_RESTS });
  return bell.status === "waiting";
}

/** Two channels that bring customers' messages, and a person who approves. */
async function clientsOf(url: string) {
  const runtime = await createRuntime({ store: journalFile });
  async function as(principal: string, role: "run" | "approve") {
    const { token } = await runtime.keys.create({ principal, roles: [role], name: "demo", expiresInMs: 3_600_000 });
    return createClient({ url, token });
  }
  try {
    return {
      chat: await as("web-chat", "run"),
      email: await as("email", "run"),
      morgan: await as("morgan", "approve"),
    };
  } finally {
    await runtime.close();
  }
}
