// An MCP server whose one tool asks a person to fill in a form.
import { acceptedContent, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const requestedSchema = {
  type: "object",
  properties: {
    contact: { type: "string", title: "Contact", description: "Who will be at the door" },
    parcels: { type: "integer", minimum: 1, default: 1 },
    slot: { type: "string", enum: ["morning", "afternoon"] },
  },
  required: ["contact", "slot"],
};

serveStdio(() => {
  const server = new McpServer({ name: "forms", version: "1.0.0" });
  server.registerTool("pick_up", { description: "Book a courier.", annotations: { readOnlyHint: true } }, (context) => {
    const answer = acceptedContent(context.mcpReq.inputResponses, "form");
    if (answer) return { content: [{ type: "text", text: JSON.stringify(answer) }] };
    const form = inputRequired.elicit({ message: "When should the courier come?", requestedSchema });
    return inputRequired({ inputRequests: { form } });
  });
  return server;
});
