import { once } from "node:events";
import { mkdirSync, realpathSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { undelimit } from "../../src/core/labels.ts";
import { createSandbox } from "../../src/sandbox/create.ts";
import { browserTools } from "../../src/tools/browser/index.ts";
import { createWorkspace } from "../../src/tools/workspace/workspace.ts";
import { hasProgram } from "../support/programs.ts";
import { open, tempFolder } from "../support/runs.ts";

export const canBrowse =
  hasProgram("chromium", "sudo apt-get install chromium") &&
  hasProgram("bwrap", "sudo apt-get install bubblewrap socat");

/** Gives a page `tell`, whose words its server's `told` lists. It blocks, so that they have come when an action ends. */
export const TELL = `<script>function tell(word) {
  const request = new XMLHttpRequest();
  request.open("GET", "/told?" + encodeURIComponent(word), false);
  request.send();
}</script>`;

/** Of a PNG. */
export function sizeOf({ data }): string {
  const bytes = Buffer.from(data, "base64");
  return `${bytes.readUInt32BE(16)}x${bytes.readUInt32BE(20)}`;
}

/** A local server. A page is HTML, or a function of the response and the request. `hits` lists what was asked of it. */
export async function site(pages = {}) {
  const hits: string[] = [];
  const server = createServer((request, response) => {
    void readText(request).then((body) => {
      const path = new URL(request.url, "http://site").pathname;
      if (path !== "/favicon.ico") hits.push(`${request.method} ${request.url}${body && ` ${body}`}`);
      const page = pages[path] ?? `<title>Done</title><p>Reached ${path}</p>`;
      const html = typeof page === "function" ? page(response, request, body) : page;
      if (typeof html !== "string") return;
      response.setHeader("content-type", "text/html; charset=utf-8");
      response.end(`<!doctype html>${html}`);
    });
  });
  server.on("upgrade", (request, socket) => {
    hits.push(`UPGRADE ${request.url}`);
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return {
    host,
    origin: `http://${host}`,
    hits,
    pages,
    told: () => hits.filter((hit) => hit.includes(" /told?")).map((hit) => decodeURIComponent(hit.split("?")[1])),
    /** Leaves a path unanswered until what this gives is called. */
    hold(path) {
      const { promise, resolve } = Promise.withResolvers();
      pages[path] = (response) =>
        void promise.then(() => response.writeHead(200, { "content-type": "text/html" }).end("Late"));
      return resolve;
    },
  };
}

export function toolsIn(folder, { hosts = [], labels, backend, readOnly, ...options }) {
  const [root, stateDir] = [join(folder, "work"), join(folder, "state")];
  mkdirSync(root, { recursive: true });
  const place = { workspace: root, stateDir, labels };
  const workspace = createWorkspace({ root, stateDir });
  const sandbox = createSandbox({ backend, readOnly });
  return {
    root,
    place,
    workspace,
    tools: browserTools({ workspace, sandbox, place, egress: { allowedHosts: hosts }, ...options }),
  };
}

/**
 * One run whose model is the test. Each step gives `{ text, texts, images }` when the model is next asked, or `{ wait }` when
 * the run rests for an approval.
 */
export async function drive({
  folder = realpathSync(tempFolder()),
  policy,
  limits,
  more = () => ({}),
  ...options
} = {}) {
  const made = toolsIn(folder, options);
  let asked = Promise.withResolvers();
  let reply = Promise.withResolvers();
  const script = () => {
    reply = Promise.withResolvers();
    asked.resolve();
    return reply.promise;
  };
  const { runtime, model } = await open(script, {
    tools: [made.tools, more(made)],
    store: join(folder, "journal.db"),
    policy,
    limits: { steps: 500, ...limits },
  });
  let running;
  let wait;
  async function next(go) {
    asked = Promise.withResolvers();
    go();
    const run = await Promise.race([asked.promise, running]);
    wait = run?.waits[0];
    if (run && !wait) return { run, text: `The run is ${run.status}: ${run.reason}` };
    if (wait) return { wait, on: wait.input.on, text: `Asked: ${wait.reason}` };
    const { results = [] } = model.requests.at(-1).messages.findLast(({ role }) => role === "results") ?? {};
    const texts = results.map(({ text }) => undelimit(text));
    const images = results.flatMap((result) => result.images ?? []);
    const text = texts.at(-1) ?? "";
    for (const [line, ref] of texts.join("\n").matchAll(/^.*\[ref=(\w+)\].*$/gm)) seen.unshift({ line, ref });
    return { text, texts, images };
  }
  const seen = [];
  const send = async (calls) => {
    if (!running) await next(() => (running = runtime.run("desk", "go")));
    return next(() => reply.resolve({ calls }));
  };
  const batch = (...steps) => send(steps.map(([action, input]) => ({ tool: `browser_${action}`, input })));
  onTestFinished(() => reply.resolve({ text: "Over." }));
  return {
    ...made,
    folder,
    runtime,
    model,
    batch,
    call: (tool, input) => send([{ tool, input }]),
    do: (action, input = {}) => batch([action, input]),
    approve: (how, id = wait.id) => next(() => (running = runtime.approve(id, how))),
    deny: () => next(() => (running = runtime.deny(wait.id))),
    finish: () => next(() => reply.resolve({ text: "Over." })),
    /** The ref on the latest line, of all that the model has been shown, that has this text. */
    ref: (text) => {
      const found = seen.find(({ line }) => line.includes(text));
      if (!found) throw new Error(`No line has ${text}:\n${seen.map(({ line }) => line).join("\n")}`);
      return found.ref;
    },
  };
}
