import { type Model, ModelError, type ModelReply, type ModelRequest } from "../model.ts";
import type { Scope } from "./scope.ts";

/** Reads one reply, showing its text as it comes unless told to be quiet. `streamed.text` is what has come so far. */
export async function streamReply(
  scope: Scope,
  model: Model,
  request: ModelRequest,
  streamed: { text: string; isQuiet: boolean },
): Promise<ModelReply> {
  const controller = new AbortController();
  let isAborted = false;
  const aborted = Promise.withResolvers<never>();
  const unlink = scope.onHalt(({ aborts }) => {
    if (aborts === "nothing") return;
    isAborted = true;
    controller.abort();
    aborted.reject(new ModelError("The request was aborted."));
  });

  async function read(): Promise<ModelReply> {
    if (isAborted) throw new ModelError("The request was not sent.", { unbilled: true });
    let reply: ModelReply | undefined;
    for await (const chunk of model.stream(request, controller.signal)) {
      if (isAborted) break;
      if (chunk.type === "reply") reply = chunk.reply;
      else if (!streamed.isQuiet)
        scope.pass.journal.show({ type: `${chunk.type}.delta`, run: scope.run.id, text: chunk.text });
      if (chunk.type === "text") streamed.text += chunk.text;
    }
    if (!reply) throw new ModelError("The stream ended before the reply did.", { transient: true });
    return reply;
  }

  try {
    return await Promise.race([read(), aborted.promise]);
  } finally {
    unlink();
  }
}
