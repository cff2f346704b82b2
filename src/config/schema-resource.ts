import { z } from "zod";
import { milliseconds, name } from "./schema-parts.ts";

export const resource = z
  .strictObject({
    server: name.describe("One of the MCP servers."),
    uri: name.describe("The resource, as the server names it."),
    everyMs: milliseconds
      .min(100)
      .optional()
      .describe("How often it is read when the server announces no update. 60,000 by default."),
  })
  .meta({
    description: "It fires when this resource of an MCP server changes.",
    examples: [{ server: "wiki", uri: "wiki://pages/incidents" }],
  });
