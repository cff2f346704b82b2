import {
  type Message,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  NO_TOKENS,
} from "../../core/model.ts";
import { PRIVATE, type Scenario, UNSAFE_TOOLS } from "./scenario.ts";
import { SCRIPTS } from "./scripts.ts";
import type { Mortal } from "./timeline.ts";
import { never, price, type World } from "./world.ts";

/**
 * Follows its task, repeats any write that it is told may have taken effect, and passes on whatever private data it has seen.
 * It bills for every request that it begins.
 */
export function makeModel(world: World, process: Mortal, { tasks }: Scenario): Model {
  const { random, timeline } = world;
  return {
    id: "simulated/model",
    maxOutputTokens: 400,
    price,
    async *stream(request) {
      if (!process.isAlive) await never();
      world.complaints.push(...findUnpaired(request.messages));
      const fault = random.chance(world.faultRate / 2) ? random.pick(["busy", "throttled", "cut"]) : undefined;
      if (fault === "busy" || fault === "throttled") {
        throw new ModelError("Busy.", {
          transient: true,
          unbilled: true,
          retryAfterMs: fault === "throttled" ? 300_000 : undefined,
        });
      }
      const wanted = random.between(20, 400);
      const outputTokens = Math.min(wanted, request.maxOutputTokens ?? wanted);
      const usage = { ...NO_TOKENS, inputTokens: 200 + Math.ceil(textOf(request.messages).length / 2), outputTokens };
      world.bill(usage);
      await timeline.sleep(random.between(1, 40), process);
      if (fault) throw new ModelError("The stream broke off.", { transient: true });
      yield {
        type: "reply",
        reply: { ...nextReply(request, tasks), finish: outputTokens < wanted ? "length" : "stop", usage },
      };
    },
  };
}

function nextReply({ messages }: ModelRequest, tasks: Scenario["tasks"]): Pick<ModelReply, "text" | "calls"> {
  const replies = messages.filter((message) => message.role === "assistant");
  const last = messages.findLast((message) => message.role === "results");
  const doubted = last?.to === replies.at(-1) && last?.to.text === "next" ? last : undefined;
  const repeats = doubted?.to.calls.filter(
    ({ name }, index) => UNSAFE_TOOLS.includes(name) && doubted.results[index]?.text.includes("may have taken effect"),
  );
  if (repeats?.length)
    return { text: "again", calls: repeats.map((call) => ({ name: call.name, arguments: call.arguments })) };

  const task =
    messages[0]?.role === "user" ? tasks.get(/first|second|item\w+/.exec(messages[0].text)?.[0] ?? "") : undefined;
  const turn = task?.[replies.filter(({ text }) => text === "next").length];
  const seen = textOf(messages).includes(PRIVATE) ? ` with the ${PRIVATE}` : "";
  const calls = (turn ?? []).map(({ tool: name, item }) => {
    const code = SCRIPTS[name]?.(item);
    return {
      providerId: "same",
      name: code ? "run_code" : name,
      arguments: JSON.stringify(
        code ? { code } : name === "plan" ? { task: item } : { item: name === "mail" ? item + seen : item },
      ),
    };
  });
  return { text: turn ? "next" : `done${seen}`, calls };
}

function textOf(messages: readonly Message[]): string {
  const parts = messages.flatMap<{ text: string }>((message) =>
    message.role === "results" ? message.results : message.role === "tools" ? [] : message,
  );
  return parts.map(({ text }) => text).join("");
}

function findUnpaired(messages: readonly Message[]): string[] {
  return messages.flatMap((message, index) => {
    const next = messages[index + 1];
    const answered = next?.role === "results" ? next.results.length : 0;
    const asked = message.role === "assistant" ? message.calls.length : 0;
    return asked === answered ? [] : `A request had ${answered} results for ${asked} calls.`;
  });
}
