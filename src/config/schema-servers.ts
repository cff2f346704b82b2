import { z } from "zod";
import { EXPOSURES } from "../core/tool.ts";
import { oauthFields } from "./schema-oauth.ts";
import { milliseconds, name, patterns } from "./schema-parts.ts";
import { serverSandbox } from "./schema-sandbox.ts";
import { declaredFields } from "./schema-tools.ts";

const word = z.union([z.string(), z.number(), z.boolean()]);
const words = z.record(z.string(), word.nullable());

const address = {
  type: z.string().describe('"stdio", "http" or "sse". It can be left out.'),
  command: z
    .union([name, z.array(word).min(1)])
    .meta({ description: "The program that is the server.", examples: ["npx"] }),
  args: z.array(word).meta({ description: "The program's arguments.", examples: [["-y", "some-server"]] }),
  env: words.meta({
    description: "Variables for the program, which inherits little but PATH and HOME.",
    examples: [{ API_TOKEN: "${API_TOKEN}" }],
  }),
  cwd: name.describe("The folder to run it in. The workspace by default."),
  url: name.meta({ description: "The endpoint of a remote server.", examples: ["https://example.com/mcp"] }),
  headers: words.meta({
    description: "Sent with every request.",
    examples: [{ Authorization: "Bearer ${API_TOKEN}" }],
  }),
};

export const serverFields = z
  .object({
    ...address,
    transport: z.union([z.string(), z.strictObject(address).partial()]).describe("Another name for `type`."),
    serverUrl: name.describe("Another name for `url`."),
    httpUrl: name.describe("Another name for `url`."),
    environment: words.describe("Another name for `env`."),
    envFile: name.describe("A .env file with more variables for the program."),
    trusted: z
      .boolean()
      .describe("Believe the server's read-only and idempotent hints. Otherwise every tool is a write."),
    exposure: z
      .enum(EXPOSURES)
      .describe("How the model comes to know of its tools: in every request, by search, or only from code."),
    ...declaredFields,
    sandbox: serverSandbox,
    ...oauthFields,
    disabled: z.boolean().describe("Leave the server out."),
    enabled: z.boolean().describe("False leaves the server out."),
    connectTimeoutMs: milliseconds.describe("How long it may take to start and list its tools. 20,000 by default."),
    timeoutMs: milliseconds.describe("How long a call may go with neither a result nor progress. 60,000 by default."),
    maxTimeoutMs: milliseconds.describe("How long progress can keep a call going. 600,000 by default."),
    timeout: milliseconds.describe("`timeoutMs` as other hosts write it: seconds up to 3,600, else milliseconds."),
    includeTools: patterns.describe("Offer only these tools, by the server's own names."),
    tools: patterns.describe("Another name for `includeTools`."),
    excludeTools: patterns.describe("Leave these tools out, by the server's own names."),
    disabledTools: patterns.describe("Another name for `excludeTools`."),
  })
  .partial();

/** Loose, since other hosts have keys of their own. */
const server = serverFields.loose().meta({ id: "server", examples: [{ command: "npx", args: ["-y", "some-server"] }] });

export const servers = z.record(z.string(), server).meta({
  id: "servers",
  description: "MCP servers by name, as any MCP host writes them. Their tools are named server__tool.",
  examples: [{ docs: { url: "https://example.com/mcp" } }],
});

export type ServerEntry = z.infer<typeof server>;
