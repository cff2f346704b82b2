import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import { startProxy } from "../../../sandbox/egress/proxy.ts";
import type { EgressDecision, EgressRules } from "../../../sandbox/egress/types.ts";
import type { Requirements, Scene } from "./scene.ts";

/** An HTTP client in bash. `get URL` and `tunnel HOST:PORT` print the status, then the body's last line. */
const CLIENT = String.raw`
open() { local at=${"${HTTP_PROXY#http://}"}; exec 3<>"/dev/tcp/${"${at/://}"}"; }
ask() { printf 'GET %s HTTP/1.0\r\n\r\n' "$1" >&3; read -r _ status _ <&3; echo "$status $(tail -n 1 <&3)"; }
get() { open; ask "$1"; }
tunnel() { open; printf 'CONNECT %s HTTP/1.1\r\n\r\n' "$1" >&3; read -r _ status _ <&3; [ $status = 200 ] || { echo $status; return; }; read -r _ <&3; ask /; }
`;

/** A loopback server that answers "hello", and keeps the Authorization header of each request. */
async function serve(scene: Scene): Promise<{ port: number; requests: (string | undefined)[] }> {
  const requests: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    requests.push(request.headers.authorization);
    response.end("hello");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scene.defer(() => server.close());
  const address = server.address();
  assert.ok(address && typeof address === "object");
  return { port: address.port, requests };
}

/** Every name resolves to the loopback. */
async function proxyFor(scene: Scene, rules: EgressRules) {
  const decisions: EgressDecision[] = [];
  const resolved: string[] = [];
  const proxy = await startProxy({
    ...rules,
    onDecision: (decision) => decisions.push(decision),
    async resolve(host) {
      resolved.push(host);
      return ["127.0.0.1"];
    },
  });
  scene.defer(() => proxy.close());
  return { proxy, decisions, resolved };
}

export const PROXY: Requirements = {
  async "reaches allowed hosts through the proxy, plainly and by tunnel, and is told of a refusal"(scene) {
    const [allowed, other] = [await serve(scene), await serve(scene)];
    const [api, inner] = [`api.test:${allowed.port}`, `inner.test:${other.port}`];
    const { proxy, decisions, resolved } = await proxyFor(scene, {
      allowedHosts: [api, `127.0.0.1:${allowed.port}`, inner],
    });
    const script = `get http://${api}/; tunnel ${api}; tunnel no.test:443; tunnel ${inner}; get http://no.test/`;
    assert.match(await scene.output(CLIENT + script, { proxy }), /^200 hello\n200 hello\n403\n403\n403 .*no\.test/);
    assert.deepEqual(
      decisions.map((decision) => decision.allowed),
      [true, true, false, false, false],
    );
    assert.deepEqual([resolved, other.requests], [["api.test", "api.test", "inner.test"], []]);
  },

  async "a credential reaches its host, and is never inside"(scene) {
    const { port, requests } = await serve(scene);
    const host = `127.0.0.1:${port}`;
    const options = { allowedHosts: [host], credentials: { [host]: { Authorization: "Bearer s3cret" } } };
    const { proxy } = await proxyFor(scene, options);
    assert.doesNotMatch(await scene.output(`${CLIENT}get http://${host}/; env`, { proxy, options }), /s3cret/);
    assert.deepEqual(requests, ["Bearer s3cret"]);
  },

  async "two sandboxes at once each have their own allowlist"(scene) {
    const servers = [await serve(scene), await serve(scene)];
    const meet = "touch here.$ME; until [ -e here.0 ] && [ -e here.1 ]; do sleep 0.02; done";
    const script = [CLIENT, meet, ...servers.map(({ port }) => `tunnel 127.0.0.1:${port}`)].join("\n");
    const outputs = servers.map(async ({ port }, index) => {
      const { proxy } = await proxyFor(scene, { allowedHosts: [`127.0.0.1:${port}`] });
      return scene.output(script, { proxy, env: { ME: String(index) } });
    });
    assert.deepEqual(await Promise.all(outputs), ["200 hello\n403\n", "403\n200 hello\n"]);
  },
};

export const NETWORK: Requirements = {
  async "has no way out but the proxy, by TCP or by UDP, which DNS would use"(scene) {
    const { port, requests } = await serve(scene);
    const udp = createSocket("udp4").on("message", () => requests.push("datagram"));
    await once(udp.bind(0, "127.0.0.1"), "listening");
    scene.defer(() => udp.close());
    const { proxy, decisions } = await proxyFor(scene, { allowedHosts: [`127.0.0.1:${port}`] });
    const script = `(: <>/dev/tcp/127.0.0.1/${port}) && echo connected
      echo query > /dev/udp/127.0.0.1/${udp.address().port}
      [ ! -e /proc/net/route ] || tail -n +2 /proc/net/route`;
    assert.deepEqual([await scene.output(script), await scene.output(script, { proxy })], ["", ""]);
    assert.deepEqual([requests, decisions], [[], []]);
  },
};
