// An `import` of node:http also loads its WebSocket client, which would be the largest cost of a sandbox's start.
export const http = process.getBuiltinModule("node:http");
