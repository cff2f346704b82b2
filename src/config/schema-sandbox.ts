import { z } from "zod";
import { count, milliseconds, name } from "./schema-parts.ts";

const commands = z.array(name).meta({ examples: [["npm test"]] });
const paths = z.array(name).meta({ examples: [["secrets"]] });

const allowedHosts = z.array(name).meta({
  description: "Hosts that may be reached, with optional ports. None by default.",
  examples: [["example.com", "*.example.org", "127.0.0.1:8123"]],
});

const reach = {
  allowedHosts,
  credentials: z.record(z.string(), z.record(z.string(), z.string())).meta({
    description: "Headers that the proxy adds, by host, so that the sandbox never holds them.",
    examples: [{ "api.example.com": { Authorization: "Bearer ${API_TOKEN}" } }],
  }),
  readOnly: paths.describe("More paths outside the workspace to show, read-only."),
};

export const serverSandbox = z
  .union([z.boolean(), z.strictObject(reach).partial()])
  .describe("Run the server in the sandbox. Keys given here replace those of the top-level `sandbox`.");

const setup = z.strictObject({ commands, allowedHosts: allowedHosts.optional(), timeoutMs: milliseconds.optional() });

export const workspaceFields = {
  sandbox: z
    .strictObject({
      backend: z
        .enum(["bubblewrap", "oci", "sandbox-runtime", "host"])
        .describe(
          "bubblewrap on Linux and sandbox-runtime on macOS by default. On `host` nothing is confined, and commands ask.",
        ),
      ...reach,
      image: name.describe("For `oci`: the image. It needs bash."),
      engine: z.enum(["docker", "podman"]).describe("For `oci`: the program that runs it."),
      runtime: name.describe("For `oci`: a runtime such as runsc or kata."),
      env: z.record(z.string(), z.string()).describe("Variables to set inside."),
      memoryMb: count.describe("A limit on memory, where the system allows one."),
      processes: count.describe("A limit on processes, where the system allows one."),
      timeoutMs: milliseconds.describe("The time for a command. 120,000 by default."),
      setup: z.union([name, commands, setup]).meta({
        description: "Commands that install what the agent needs before it starts, under an allowlist of their own.",
        examples: [{ commands: ["make deps"], allowedHosts: ["packages.example.com"] }],
      }),
    })
    .partial()
    .meta({
      description: "Where commands run, and what they may reach.",
      examples: [{ allowedHosts: ["example.com"] }],
    }),
  web: z.strictObject({ rateLimit: z.strictObject({ calls: count, perMs: milliseconds }) }).meta({
    description: "How often `web_fetch` may ask each host. 5 requests a second by default.",
    examples: [{ rateLimit: { calls: 1, perMs: 1000 } }],
  }),
  hidden: paths.describe("More paths in the workspace that the agent cannot see."),
  protected: paths.describe("More paths in the workspace that the agent cannot change."),
  worktree: z.boolean().describe("Give each run a git worktree of its own."),
  checks: z
    .union([name, commands])
    .meta({ description: "Commands that must pass before a run may be done.", examples: [["npm test"]] }),
  fileChecks: z.record(z.string(), name).meta({
    description: "Commands that must pass for a file to be written, by glob. $1 is the file.",
    examples: [{ "*.sh": 'bash -n "$1"' }],
  }),
};
