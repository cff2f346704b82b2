// The least that does the job with `fetch`: it validates nothing, retries nothing and stores nothing.
import { INSTRUCTIONS, type Open, PROMPT } from "./driver.ts";

interface Call {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

interface Chunk {
  choices: { delta: { content?: string; tool_calls?: (Call & { index: number })[] } }[];
}

export const open: Open = ({ baseUrl, tools }) => {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  return {
    async run() {
      const messages: object[] = [
        { role: "system", content: INSTRUCTIONS },
        { role: "user", content: PROMPT },
      ];
      for (;;) {
        const response = await fetch(`${baseUrl}/chat/completions`, {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify({ model: "mock", messages, tools: offered, stream: true }),
        });
        const { text, calls } = await readReply(response);
        if (calls.length === 0) return text;
        messages.push({ role: "assistant", content: text, tool_calls: calls });
        for (const call of calls) {
          const content = await byName.get(call.function.name)?.execute(JSON.parse(call.function.arguments));
          messages.push({ role: "tool", tool_call_id: call.id, content });
        }
      }
    },
  };
};

async function readReply(response: Response): Promise<{ text: string; calls: Call[] }> {
  const decoder = new TextDecoder();
  const calls: Call[] = [];
  let text = "";
  let unfinished = "";
  for await (const bytes of response.body ?? []) {
    const events = (unfinished + decoder.decode(bytes, { stream: true })).split("\n\n");
    unfinished = events.pop() ?? "";
    for (const event of events) {
      if (event === "data: [DONE]") continue;
      const chunk: Chunk = JSON.parse(event.slice("data: ".length));
      const delta = chunk.choices[0]?.delta;
      text += delta?.content ?? "";
      for (const { index, ...part } of delta?.tool_calls ?? []) {
        const begun = calls[index];
        if (begun) begun.function.arguments += part.function.arguments;
        else calls[index] = part;
      }
    }
  }
  return { text, calls };
}
