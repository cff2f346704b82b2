import type { Infer } from "../../core/schema/schema.ts";

export type InputOf<Definition extends { inputSchema: unknown }> = Infer<Definition["inputSchema"]>;

const path = { type: "string", minLength: 1, description: "Relative to the workspace, or absolute" } as const;
const folder = { type: "string", description: "The whole workspace by default" } as const;

function object<const Properties, const Required extends readonly (keyof Properties)[]>(
  properties: Properties,
  required: Required,
) {
  return { type: "object", properties, required, additionalProperties: false } as const;
}

export const READ = {
  description: "Read a text file, a page at a time, with line numbers. An image is shown, and a folder is listed.",
  inputSchema: object(
    {
      path,
      offset: { type: "integer", minimum: 1, description: "The first line to read, counting from 1" },
      limit: { type: "integer", minimum: 1, description: "How many lines to read" },
    },
    ["path"],
  ),
};

export const WRITE = {
  description: "Create a file, with its folders, or replace all of its content. To change a part, use edit_file.",
  inputSchema: object({ path, content: { type: "string" } }, ["path", "content"]),
};

export const EDIT = {
  description: "Replace oldText with newText in a file, or insert newText after a line. Give oldText or afterLine.",
  inputSchema: object(
    {
      path,
      oldText: { type: "string", description: "Exact text, without line numbers. It must occur only once" },
      afterLine: { type: "integer", minimum: 0, description: "0 inserts at the top" },
      newText: { type: "string" },
      replaceAll: { type: "boolean", description: "Replace every occurrence of oldText" },
    },
    ["path", "newText"],
  ),
};

export const MOVE = {
  description: "Move or rename a file or a folder. `to` is its whole new path.",
  inputSchema: object(
    { from: path, to: path, overwrite: { type: "boolean", description: "Replace a file that is already at `to`" } },
    ["from", "to"],
  ),
};

export const DELETE = {
  description: "Delete a file, a link or a folder.",
  inputSchema: object({ path, recursive: { type: "boolean", description: "Needed for a folder with content" } }, [
    "path",
  ]),
};

export const LIST = {
  description: "List what is directly in a folder. Folders end in /.",
  inputSchema: object({ path: folder }, []),
};

export const GLOB = {
  description: "Find files by name. Files that git ignores are skipped, unless `path` is an ignored folder.",
  inputSchema: object(
    {
      pattern: { type: "string", minLength: 1, description: "Such as src/**/*.ts. With no /, it matches at any depth" },
      path: folder,
    },
    ["pattern"],
  ),
};

export const GREP = {
  description: "Find lines in text files. Files that git ignores are skipped, unless `path` names one.",
  inputSchema: object(
    {
      pattern: { type: "string", minLength: 1, description: "A JavaScript regular expression" },
      path: { type: "string", description: "A file or a folder. The whole workspace by default" },
      glob: { type: "string", minLength: 1, description: "Only files that match this, such as *.ts" },
      ignoreCase: { type: "boolean" },
    },
    ["pattern"],
  ),
};
