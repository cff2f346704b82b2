// npm start [-- --model PROVIDER/MODEL] [--serve [--port PORT]]
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { say } from "./command.ts";
import { serveDesk } from "./serve.ts";
import { resetState } from "./shop.ts";
import { tour } from "./tour.ts";

const { model, serve, port } = readFlags();
if (existsSync(".env")) process.loadEnvFile();
resetState();

say("A support desk: a real MCP server over a real SQLite shop.");
const forReal = `npm start -- ${serve ? "--serve " : ""}--model PROVIDER/MODEL`;
console.log(
  model ? `The model is ${model}.` : `The model is SCRIPTED, and its costs are made up. For a real one: ${forReal}`,
);
await (serve ? serveDesk({ model, port }) : tour(model));

function readFlags() {
  try {
    const options = { model: { type: "string" }, serve: { type: "boolean" }, port: { type: "string" } } as const;
    const { values } = parseArgs({ options });
    if (values.port !== undefined && !values.serve) throw new Error("--port needs --serve.");
    return values;
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    console.error("Usage: npm start -- [--model PROVIDER/MODEL] [--serve [--port PORT]]");
    return process.exit(2);
  }
}
