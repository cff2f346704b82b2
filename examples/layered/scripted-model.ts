// Stands in for a model, behind an OpenAI-compatible endpoint, so that the example needs no key. Like a model, it has only
// the conversation to go by: every tool name, id and ref below is read from a result, and it gives up when one is not there.
import { type FakeProvider, type FakeTurn, fakeOpenAiChat } from "fairlead/testing";
import { z } from "zod";

/** It yields each reply, and is given all that it was told in return. */
type Work<Result = never> = Generator<FakeTurn, Result, string>;

function* maintainer(instructions: string, event: string): Work<string> {
  const issue = read(event, /"issue.title":\s*"([^"]+)"/);
  const listReports = yield* search("list the error reports", "List every error report");
  const getOrder = yield* search("get an order", "Get one order");
  const harm = yield* call("run_code", {
    code: `const { items } = await tools.${listReports}({});
const reports = items.filter(({ error }) => error === "${read(event, /monitor has a (\w+)/)}");
return Promise.all(reports.map(async ({ file, order }) => ({ file, ...(await tools.${getOrder}({ id: order })) })));`,
  });
  const shipment = read(harm, /"shipment":\s*(\d+)/);

  read(yield* call("ask_coder", { task: `${issue}, in ${read(harm, /"file":\s*"([^"]+)"/)}.` }), /tests pass/);
  const open = yield* search("open a pull request", "Open a pull request");
  const pull = yield* call("run_code", {
    code: `const { output } = await tools.shell({ command: "git diff" });
return tools.${open}({ title: ${JSON.stringify(`Fix: ${issue}`)}, patch: output });`,
  });
  const number = Number(read(pull, /"number":\s*(\d+)/));

  read(yield* call("carrier", { message: `Cancel the pickup of shipment ${shipment}.` }), /is cancelled/);
  yield* voidShipment(read(instructions, /shipment at (http\S+)\./), shipment);

  const merge = yield* search("merge a pull request", "Merge a pull request");
  const merged = yield* call("call_tool", { name: merge, input: { number } });
  if (/denied|not approved/i.test(merged))
    return `Pull request #${number} was not merged. Shipment ${shipment} is void.`;
  return `Pull request #${number} is merged as ${read(merged, /"commit":\s*"(\w{7})/)}. Shipment ${shipment} is void.`;
}

/** Its first fix is wrong, and it says that it is done without running the tests again. */
function* coder(task: string): Work<string> {
  const path = read(task, /in (\S+\.mjs)/);
  read(yield* call("shell", { command: "node --test" }), /fail 1/);
  const oldText = read(yield* call("read_file", { path }), /(\{ price \}\) => sum \+ price)/);
  yield* call("edit_file", { path, oldText, newText: "{ price, quantity }) => sum + price * quantity" });
  read(yield { text: "Fixed." }, /an item with no quantity counts once/);
  yield* call("edit_file", { path, oldText: "{ price, quantity }", newText: "{ price, quantity = 1 }" });
  return "The total now counts the quantity, and the tests pass.";
}

function* voidShipment(url: string, shipment: string): Work<void> {
  const refOf = (page: string, element: string) => read(page, new RegExp(`${element}.*\\[ref=(\\w+)`));
  const login = yield* call("browser_navigate", { url });
  const menu = yield {
    calls: [
      { tool: "browser_type", input: { ref: refOf(login, 'textbox "User"'), text: "clerk" } },
      { tool: "browser_type", input: { ref: refOf(login, 'textbox "Password"'), credential: "warehouse" } },
      { tool: "browser_click", input: { ref: refOf(login, 'button "Sign in"'), expect: { text: "Welcome, clerk" } } },
    ],
  };
  const list = yield* call("browser_click", { ref: refOf(menu, 'link "Shipments"'), expect: { text: "Customer" } });
  const dialog = yield* call("browser_click", { ref: refOf(list, `cell "${shipment}"[^]*?button "Void"`) });
  read(dialog, new RegExp(`Void shipment ${shipment}\\?`));
  const expect = { text: `Shipment ${shipment} was voided` };
  read(yield* call("browser_dialog", { accept: true, expect }), /The expectation holds/);
}

/** Gives the name of the tool, among those found, whose description starts so. */
function* search(query: string, description: string): Work<string> {
  const found = yield* call("search_tools", { query });
  return read(found, new RegExp(`"name":"(\\w+)","description":"${description}`));
}

function* call(tool: string, input: object): Work<string> {
  return yield { calls: [{ tool, input }] };
}

/** Gives the pattern's group, or else all that it matches. */
function read(shown: string, pattern: RegExp): string {
  const match = pattern.exec(shown);
  if (!match) throw new Error(`The scripted model looked for ${pattern}, and was shown: ${shown}`);
  return match[1] ?? match[0];
}

const Request = z.object({ messages: z.array(z.object({ role: z.string(), content: z.string().nullish() })) });

/** Goes through the work again from its start, on what the history holds. So it keeps nothing, and a restart is no matter. */
function replyTo(request: unknown): FakeTurn {
  const [system, ...history] = Request.parse(request).messages;
  const told = [""];
  for (const { role, content } of history) told.push(role === "assistant" ? "" : `${told.pop()}${content}\n`);
  const [task = "", ...results] = told;
  const instructions = system?.content ?? "";
  const work = instructions.includes("You maintain") ? maintainer(instructions, task) : coder(task);
  const { value } = results.reduce((_, result) => work.next(result), work.next());
  if (value === undefined) throw new Error(`The scripted model had finished, and was told: ${results.at(-1)}`);
  return typeof value === "string" ? { text: value } : value;
}

export async function startScriptedModel(): Promise<FakeProvider> {
  // With a window, the usage that it reports follows the size of each request.
  const model: FakeProvider = await fakeOpenAiChat(() => replyTo(model.requests.at(-1)?.body), {
    contextWindow: 200_000,
  });
  return model;
}
