import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { Mark } from "./marks.ts";

export type StarterName = "files" | "code" | "demo" | "blank";

interface Starter {
  name: StarterName;
  hint: string;
  server?: { comment: string; args: string[] };
  builtins?: string[];
  /** Created beside the config. */
  folder?: string;
}

export const STARTERS: Record<StarterName, Starter> = {
  files: {
    name: "files",
    hint: "read and write in ./workspace",
    server: {
      comment: "It reaches only these folders. Leave out the one that holds this config, .env and .fairlead/.",
      args: ["-y", "@modelcontextprotocol/server-filesystem", "${configDir}/workspace"],
    },
    folder: "workspace",
  },
  code: { name: "code", hint: "edit this folder, and run commands in a sandbox", builtins: ["files", "shell"] },
  demo: {
    name: "demo",
    hint: "MCP's own sample tools",
    server: {
      comment: "MCP's reference server, with tools to try things on.",
      args: ["-y", "@modelcontextprotocol/server-everything"],
    },
  },
  blank: { name: "blank", hint: "no tools yet" },
};

const SCHEMA = "fairlead.schema.json";

/** The schema of the copy that the project has installed, or else that of this one. */
function schemaFor(file: string): string | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    const installed = join(folder, "node_modules", "fairlead", SCHEMA);
    if (existsSync(installed)) return `./${relative(dirname(file), installed).replaceAll(sep, "/")}`;
  }
  const own = new URL(`../../../${SCHEMA}`, import.meta.url);
  return existsSync(own) ? own.href : undefined;
}

const MARK_COMMENTS: Record<Mark, string> = {
  trusted: "Its read-only tools run without asking.",
  private: "What it gives must not leave unasked.",
};

function serverLines({ name, server }: Starter, marks: readonly Mark[]): string {
  if (!server) return `    // "NAME": { "command": "npx", "args": ["-y", "PACKAGE"], "env": { "TOKEN": "\${TOKEN}" } }`;
  const marked = marks.map((mark) => `,\n      // ${MARK_COMMENTS[mark]}\n      "${mark}": true`).join("");
  return `    "${name}": {
      // ${server.comment}
      "command": "npx",
      "args": [${server.args.map((arg) => JSON.stringify(arg)).join(", ")}]${marked}
    }`;
}

export function renderConfig(choices: {
  file: string;
  model: string | undefined;
  starter: StarterName;
  marks: readonly Mark[];
}): string {
  const schema = schemaFor(choices.file);
  return `{${schema === undefined ? "" : `\n  "$schema": ${JSON.stringify(schema)},`}
  // provider/model. The key comes from the environment, or from .env.
  ${choices.model === undefined ? '// "model": "provider/model"' : `"model": ${JSON.stringify(choices.model)}`},
  // "providers": { "local": { "baseUrl": "http://127.0.0.1:8080/v1" } },

  "instructions": "Do the task with the tools that you have. Say what you did, and what you could not do.",

  // Built-in tools: "files", "shell" and "web". They reach only the hosts in "sandbox": { "allowedHosts": [] }.
  "builtins": ${JSON.stringify(STARTERS[choices.starter].builtins ?? []).replace(",", ", ")},

  // Paste servers from any MCP host. Their tools are named SERVER__TOOL.
  // Add "private": true to one that holds data which must not leave unasked.
  "mcpServers": {
${serverLines(STARTERS[choices.starter], choices.marks)}
  },

  // Reads run and writes ask, unless a rule says otherwise. A rule is a pattern, such as "github__get_*".
  "policy": { "allow": [], "ask": [], "deny": [] },

  // For each run. Also "usd", "tokens" and "calls".
  "limits": { "steps": 50, "seconds": 900 }
}
`;
}
