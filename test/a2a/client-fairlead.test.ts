import { expect, test } from "vitest";
import { z } from "zod";
import { composite } from "../../src/index.ts";
import { serveDesk } from "../server/support.ts";
import { isFull } from "../support/mode.ts";
import { calls } from "../support/runs.ts";
import { openCaller, outcomeOf } from "./client-support.ts";

const UPDATES = isFull ? ["stream", "poll"] : ["stream"];

test.each(UPDATES)("Fairlead calls Fairlead by %s, and answers its question", async (updates) => {
  const ask = composite({
    description: "Asks",
    inputSchema: z.object({}),
    execute: (_, context) => context.wait({ question: "Which account?" }),
  });
  const script = ({ step, results }) => (step === 0 ? calls("ask") : `Refunded to ${results[0]}.`);
  const served = await serveDesk(script, { tools: { ask } });
  const auth = { type: "bearer", token: await served.key("caller") };
  const { start, runtime } = await openCaller({ url: `${served.url}/a2a/desk` }, { auth, updates });

  const { waits } = await start();
  expect(waits).toMatchObject([{ kind: "question", question: expect.stringContaining("Which account?") }]);
  expect(await runtime.answer(waits[0].id, "savings")).toMatchObject({ status: "done", unsettled: [] });
  expect((await outcomeOf(runtime)).output.text).toBe("Refunded to savings.");
  expect(await served.runtime.list()).toHaveLength(1);
});
