import { z } from "zod";
import { POOL_NAME, POOL_NAME_RULE } from "../runtime/cluster/work.ts";
import { a2aServer } from "./schema-a2a.ts";
import { count, milliseconds, name } from "./schema-parts.ts";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 4747;
export const DEFAULT_GRACE_MS = 8000;

export const isPlainUrl = (text: string) => /^https?:\/\/[^\s@?#]+$/.test(text) && URL.canParse(text);
const isOrigin = (text: string) => URL.canParse(text) && text === `${new URL(text).protocol}//${new URL(text).host}`;

export const pool = z.string().regex(POOL_NAME, POOL_NAME_RULE);

const graceMs = z
  .int()
  .min(0)
  .max(3_600_000)
  .describe("How long writes in flight may take to finish when the process stops. 8,000 by default.");

const work = {
  pools: z
    .array(pool)
    .meta({ description: 'On Postgres: whose runs it executes. ["default"] by default.', examples: [["default"]] }),
  concurrency: count.max(10_000).describe("On Postgres: how many runs it works on at once. 25 by default."),
};

export const worker = z
  .strictObject({ ...work, graceMs })
  .partial()
  .meta({ description: "Settings for `fairlead worker`.", examples: [{ concurrency: 50 }] });

export const serve = z
  .strictObject({
    host: name.describe("The address to listen on. 127.0.0.1 by default."),
    port: z.int().min(0).max(65_535).describe("4747 by default. With 0 the system picks a free one."),
    publicUrl: z
      .string()
      .refine(isPlainUrl, "It must be an http or https URL with no query, as in https://agents.example.com.")
      .describe("Where clients reach the server, with any path that it is mounted under."),
    console: z
      .boolean()
      .describe("Whether to serve the web console at /console/, and accept its sessions. True by default."),
    a2a: z.union([z.boolean(), a2aServer]).meta({
      description: "Whether to serve the agents over A2A, and how. True by default.",
      examples: [{ push: { allowedHosts: ["hooks.example.com"] } }],
    }),
    allowedHosts: z.array(name).describe("Names that the Host header may have, beside loopback and `publicUrl`."),
    allowedOrigins: z
      .array(z.string().refine(isOrigin, "It must be a scheme and a host, as in https://console.example.com."))
      .describe("Origins of the web pages that may call the server, beside its own."),
    rateLimit: z
      .strictObject({ calls: count.describe("Requests in a window."), perMs: milliseconds.describe("The window.") })
      .meta({
        description: "The most requests that each principal may make, unless `principals` says otherwise.",
        examples: [{ calls: 600, perMs: 60_000 }],
      }),
    limits: z
      .strictObject({
        bodyBytes: count.max(8_000_000).describe("The largest body of a request. 4,000,000 by default."),
        runs: count.describe("Runs that one principal may have working at once. 32 by default."),
        streams: count.describe("Event streams that one principal may have open at once. 32 by default."),
      })
      .partial()
      .describe("Bounds on what one caller can ask for."),
    ...work,
    graceMs,
  })
  .partial();

export type ServeSettings = z.input<typeof serve>;
