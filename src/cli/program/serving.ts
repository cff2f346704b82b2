import { type Command, InvalidArgumentError } from "commander";
import { parseCount, parseList } from "../values.ts";
import { addAcp } from "./acp.ts";
import { addGateway } from "./gateway.ts";
import { addKeys } from "./keys.ts";
import { examples, type Lazy } from "./parts.ts";
import { addTriggers } from "./triggers.ts";

export function addServing(program: Command, lazy: Lazy): void {
  program
    .command("serve")
    .summary("serve the console, the HTTP API and the MCP gateway")
    .description(
      "Serve the config's agents over HTTP under /v1, its tools over MCP at /mcp, and the web console at /console/. A program needs a key or a JWT; a person signs in with a link. A signal stops it and leaves its runs resumable; a second stops it at once.",
    )
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)", parseHost)
    .option("--port <n>", "the port, or 0 for a free one (default: 4747)", parsePort)
    .option("--pool <names>", "on Postgres: whose runs it executes (default: default)", parseList)
    .option("--no-pool", "on Postgres: leave every run to the workers")
    .addHelpText("after", examples("fairlead serve", "fairlead serve --host 0.0.0.0 --port 8080"))
    .action(lazy(async () => (await import("../commands/serve.ts")).serve));
  program
    .command("worker")
    .summary("execute runs from a Postgres store")
    .description(
      "Execute the runs of some pools, whichever process started them. It opens no port. A signal lets writes in flight finish and hands the runs to other workers; a second stops it at once.",
    )
    .option("--pool <names>", "whose runs it executes, such as gui,prod (default: default)", parseList)
    .option("--concurrency <n>", "how many at once (default: 25)", parseCount)
    .addHelpText("after", examples("fairlead worker", "fairlead worker --pool gui --concurrency 2"))
    .action(lazy(async () => (await import("../commands/worker.ts")).worker));
  program
    .command("workers")
    .summary("list the processes on a Postgres store")
    .description(
      "List the live processes, each with its machine, its pools and the runs that it holds, and each pool's backlog.",
    )
    .action(lazy(async () => (await import("../commands/workers.ts")).workers));
  addGateway(program, lazy);
  addAcp(program, lazy);
  addTriggers(program, lazy);
  addKeys(program, lazy);
}

/** An empty host would mean every address. */
function parseHost(text: string): string {
  if (text.trim() !== "") return text;
  throw new InvalidArgumentError("It must be an address, such as 127.0.0.1.");
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 0 to 65535.");
}
