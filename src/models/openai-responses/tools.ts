import type { FunctionTool } from "openai/resources/responses/responses";
import { canonical } from "../../core/json.ts";
import type { Message, ModelRequest, ToolDefinition, ToolsMessage } from "../../core/model.ts";
import { memoize } from "../body.ts";
import type { Settings } from "../protocol.ts";
import { OPENAI_STRICT, strictSchema } from "../schema/strict.ts";
import { traitsOf } from "./traits.ts";

/** Each tool on offer is declared once, as JSON: at the head of the request, or where it joined the history. */
interface Placement {
  head: string[];
  appended: ReadonlyMap<Message, Buffer>;
}

/** The API cannot take back a tool that was appended. One that has gone or changed is left out, at the cost of the cache. */
export function toolPlacer(settings: Settings): (request: ModelRequest) => Placement {
  const { addsTools } = traitsOf(settings);
  const declare = memoize((tools: readonly ToolDefinition[]) => tools.map(declareOne));
  const declareOne = memoize((tool: ToolDefinition) => JSON.stringify(toFunction(tool, settings)));
  const addedBy = memoize(({ before, after }: ToolsMessage) => {
    const known = new Set(before.map(identityOf));
    return after.filter((tool) => !known.has(identityOf(tool))).map(declareOne);
  });

  return ({ messages, tools }) => {
    const head = new Set(declare(tools));
    const appended = new Map<Message, Buffer>();
    for (const message of addsTools ? messages : []) {
      const added = message.role === "tools" ? addedBy(message).filter((tool) => head.delete(tool)) : [];
      if (added.length === 0) continue;
      appended.set(message, Buffer.from(`{"type":"additional_tools","role":"developer","tools":[${added.join(",")}]}`));
    }
    return { head: [...head], appended };
  };
}

const identityOf = memoize(({ name, description, inputSchema }: ToolDefinition) =>
  canonical([name, description, inputSchema]),
);

/** `strict` is always stated. Left out, it would be on, and the API would make every optional argument a required one. */
function toFunction({ name, description, inputSchema }: ToolDefinition, settings: Settings): FunctionTool {
  const exact = settings.strict && strictSchema(inputSchema, OPENAI_STRICT)?.schema;
  return { type: "function", name, description, parameters: exact ?? inputSchema, strict: exact !== undefined };
}
