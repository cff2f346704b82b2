import { type Model, ModelError, NO_TOKENS } from "../../core/model.ts";
import type { Mortal } from "./timeline.ts";
import { never, price, type World } from "./world.ts";

/** By the item's number, so that a checker can tell what the score was. */
export function isRisky(item: string): boolean {
  return /item\d*[13579]\b/.test(item);
}

/** Bills for every request that it begins, and sometimes breaks off or never answers. */
export function makeClassifier(world: World, process: Mortal): Model {
  const { random, timeline } = world;
  return {
    id: "simulated/classifier",
    maxOutputTokens: 400,
    price,
    async *stream({ messages }) {
      if (!process.isAlive) await never();
      const usage = { ...NO_TOKENS, inputTokens: 1200, outputTokens: random.between(20, 400) };
      world.bill(usage);
      const fault = random.chance(world.faultRate) ? random.pick(["cut", "silent"]) : undefined;
      if (fault === "silent") await never();
      await timeline.sleep(random.between(1, 40), process);
      if (fault) throw new ModelError("The stream broke off.", { transient: true });
      const text = JSON.stringify({ risk: isRisky(JSON.stringify(messages)) ? 0.8 : 0 });
      yield { type: "reply", reply: { text, calls: [], finish: "stop", usage } };
    },
  };
}
