import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, vi } from "vitest";

export const SECRET = `whsec_${Buffer.from("a key of thirty-two bytes, or so").toString("base64")}`;

export const until = (read, wanted) =>
  vi.waitFor(async () => expect(await read()).toEqual(wanted), { timeout: 5000, interval: 10 });

/** Checks each post with the standard's own library. `answer` gives a status, or nothing to leave the post hanging. */
export async function receiver(answer = (_count: number): number | undefined => 200) {
  const got = [];
  async function take(request, response) {
    const { headers, url: path } = request;
    const body = await text(request);
    const status = answer(got.length);
    got.push({ ...new Webhook(SECRET).verify(body, headers), id: headers["webhook-id"], headers, path, body, status });
    if (status) response.writeHead(status, { location: "/elsewhere" }).end();
  }
  const server = createServer((request, response) => void take(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const options = { url: `http://127.0.0.1:${server.address().port}/hush-path`, secret: SECRET };
  return { got, options, taken: () => got.filter(({ status }) => status === 200).map(({ type }) => type) };
}
