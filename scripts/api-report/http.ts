import { createRuntime } from "../../src/index.ts";
import { createServer } from "../../src/server/index.ts";

/** The server's own OpenAPI document, without its prose, its address and its version. */
export async function httpReport(): Promise<string> {
  await using server = createServer({ runtime: await createRuntime({ store: ":memory:" }), log() {} });
  const response = await server.fetch(new Request("http://127.0.0.1:4747/openapi.json"));
  if (!response.ok) throw new Error(`The server answered ${response.status}: ${await response.text()}`);
  const isProse = (key: string, value: unknown) =>
    ["description", "summary"].includes(key) && typeof value === "string";
  const { paths, components } = JSON.parse(await response.text(), (key, value) =>
    isProse(key, value) ? undefined : value,
  );
  return `${JSON.stringify({ paths, components }, null, 1)}\n`;
}
