import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeEach, expect, test } from "vitest";
import { resolveRef } from "../../src/core/schema/json-schema.ts";
import { objectOf } from "../../src/models/fields.ts";
import { openApiTools } from "../../src/tools/openapi/index.ts";
import { ADAPTERS, runtimeOn, toolsOf } from "../models/harness.ts";
import { connect } from "./support.ts";

const FOLDER = fileURLToPath(new URL("../../../shared/data/openapi/", import.meta.url));
const SPECS = {
  discord: ["discord-3.1.json", 242],
  twilio: ["twilio-3.0.json", 197],
  petstore: ["petstore-3.0.yaml", 19],
};
const ACCOUNT = `AC${"0".repeat(32)}`;

beforeEach(({ skip }) => skip(!existsSync(FOLDER), "../shared/data/openapi is not beside this checkout"));

test.each(ADAPTERS)("all 458 operations load, and $api accepts each of them", async ({ start }) => {
  const tools = Object.entries(SPECS).map(([name, [file]]) =>
    openApiTools(name, { spec: FOLDER + file, exposure: "direct" }),
  );
  await using fake = await start(["ok"], { acceptsRefs: false });
  await using runtime = await runtimeOn(fake, { tools });
  expect((await runtime.tools("a")).warnings).toEqual([]);
  await runtime.run("a", "Go");
  expect(fake.refusals).toEqual([]);
  expect(toolsOf(fake).filter(({ name }) => name.includes("__"))).toHaveLength(458);
});

/** A value with only what the schema requires. It knows the few patterns and formats that these specs use. */
function least(schema, root, digit = 1) {
  if (schema.$ref)
    return least({ ...objectOf(resolveRef(root, schema.$ref)), ...schema, $ref: undefined }, root, digit);
  if (schema.enum?.length) return schema.enum[0];
  if ("const" in schema) return schema.const;
  const options = schema.oneOf ?? schema.anyOf;
  if (options?.length)
    return least(
      options.find(({ type }) => type !== "null"),
      root,
    );
  const type = [schema.type].flat()[0];
  if (type === "boolean") return true;
  if (type === "integer" || type === "number") return schema.minimum ?? 1;
  if (type === "array")
    return Array.from({ length: schema.minItems ?? 0 }, (_, index) => least(schema.items, root, index + 1));
  if (type === "string") {
    const prefix = /^\^\(?([A-Z]{2})/.exec(schema.pattern ?? "")?.[1];
    const formatted = { uri: "https://example.com/", "date-time": "2030-01-01T00:00:00Z" }[schema.format];
    return prefix ? prefix + "0".repeat(32) : (formatted ?? String(digit).repeat(schema.minLength || 1));
  }
  if (schema.properties?.base64) return { text: "file" };
  return Object.fromEntries((schema.required ?? []).map((name) => [name, least(schema.properties[name], root)]));
}

test.each(Object.entries(SPECS))("every operation of %s reaches its own route", async (_, [file, count]) => {
  const { tools, names, sent } = await connect(FOLDER + file);
  expect(names).toHaveLength(count);
  for (const name of names) {
    const { inputSchema, description, effect } = tools[`api__${name}`];
    const input = least(inputSchema, inputSchema);
    const { method, url } = await sent(input, name).catch((error) => Promise.reject(new Error(`${name}: ${error}`)));
    const route = description
      .split("\n")
      .at(-1)
      .replace(/\{(\w+)\}/g, (__, key) => input[key]);
    expect(`${method} ${decodeURIComponent(url.split("?")[0])}`).toBe(route);
    expect(effect).toBe(method === "GET" ? "read" : "write");
  }
});

test("Twilio: a form with a list, basic authentication, and a filter whose name has a sign", async () => {
  const { sent } = await connect(FOLDER + SPECS.twilio[0], {
    auth: { type: "basic", username: "AC1", password: "pw" },
  });
  const MediaUrl = ["https://a.example/1", "https://a.example/2"];
  const message = await sent({ AccountSid: ACCOUNT, To: "+15550100", Body: "a&b=c é", MediaUrl }, "CreateMessage");
  expect(message.headers).toMatchObject({
    authorization: `Basic ${btoa("AC1:pw")}`,
    "content-type": "application/x-www-form-urlencoded",
  });
  const form = new URLSearchParams(message.text);
  expect([form.get("To"), form.get("Body"), form.getAll("MediaUrl"), form.size]).toEqual([
    "+15550100",
    "a&b=c é",
    MediaUrl,
    4,
  ]);
  const listing = await sent({ AccountSid: ACCOUNT, DateSent_lt: "2030-01-01T00:00:00Z" }, "ListMessage");
  expect(listing.url).toBe(`/2010-04-01/Accounts/${ACCOUNT}/Messages.json?DateSent%3C=2030-01-01T00%3A00%3A00Z`);
});

test("Discord: nested JSON with the key where the spec says, and a file", async () => {
  const { sent } = await connect(FOLDER + SPECS.discord[0], { auth: { type: "apiKey", value: "Bot abcdefghij" } });
  const body = { content: "Hello", embeds: [{ title: "T", fields: [{ name: "n", value: "v" }] }] };
  const message = await sent({ channel_id: "12", ...body }, "create_message");
  expect(message).toMatchObject({ url: "/channels/12/messages", headers: { authorization: "Bot abcdefghij" } });
  expect(JSON.parse(message.text)).toEqual(body);
  const file = { base64: btoa("PNG"), filename: "a.png" };
  const sticker = await sent({ guild_id: "1", name: "ab", tags: "t", file }, "create_guild_sticker");
  expect(sticker.text).toContain('name="file"; filename="a.png"');
});

test("Petstore: a path and a body that share a name, a repeated query, and raw bytes", async () => {
  const { sent, tools } = await connect(FOLDER + SPECS.petstore[0], { auth: { type: "apiKey", value: "special-key" } });
  expect(await sent({ username: "old", body_username: "new" }, "updateUser")).toMatchObject({
    url: "/user/old",
    text: '{"username":"new"}',
  });
  expect((await sent({ tags: ["a", "b"] }, "findPetsByTags")).url).toBe("/pet/findByTags?tags=a&tags=b");
  expect((await sent({ petId: 1, body: { base64: "AP8=" } }, "uploadFile")).bytes).toEqual(Buffer.of(0, 255));
  expect(Object.keys(tools.api__deletePet.inputSchema.properties)).toEqual(["petId"]);
});
