import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { endpointOf } from "../../src/sandbox/egress/hosts.ts";
import { EgressPolicy } from "../../src/sandbox/egress/policy.ts";
import { checkEgressRules, egressSecrets } from "../../src/sandbox/egress/rules.ts";

// Deciding opens no socket, and every resolver here is a stand-in.
const PUBLIC = "93.184.216.34";
function decide(rules, url, addresses = [PUBLIC], scheme = new URL(url).protocol.slice(0, -1)) {
  return new EgressPolicy({ ...rules, resolve: async () => addresses }).decide(endpointOf(new URL(url)), scheme);
}

describe("hosts", () => {
  test.each([
    ["example.com", "https://EXAMPLE.com./", true],
    ["Example.COM.", "http://example.com/", true],
    ["example.com", "http://example.com:8080/", false],
    ["example.com:443", "http://example.com/", false],
    ["example.com", "http://www.example.com/", false],
    ["example.com", "http://example.com@other.test/", false],
    ["*.example.com", "http://a.b.example.com/", true],
    ["*.example.com", "http://example.com/", false],
    ["bücher.example", "http://xn--bcher-kva.example/", true],
    ["127.0.0.1:81", "http://2130706433:81/", true],
    ["127.0.0.1:81", "http://0x7f.1:81/", true],
    ["127.0.0.1:81", "http://[::ffff:127.0.0.1]:81/", true],
    ["[0:0::1]:81", "http://[::1]:81/", true],
    ["localhost:81", "http://127.0.0.1:81/", false],
  ])("%s and %s: %s", async (entry, url, allowed) => {
    expect((await decide({ allowedHosts: [entry] }, url)).decision.allowed).toBe(allowed);
  });

  test("a name is allowed, and resolved, exactly when its labels and port match", async () => {
    const labels = fc.array(fc.constantFrom("a", "b", "ab", "a-b"), { minLength: 1, maxLength: 3 });
    const entry = fc.record({ labels, wildcard: fc.boolean(), port: fc.constantFrom(undefined, 80, 81) });
    const ports = fc.constantFrom(80, 81, 443);
    const property = fc.asyncProperty(fc.array(entry), labels, ports, fc.boolean(), async (list, name, port, odd) => {
      const expected = list.some((rule) => {
        const extra = name.length - rule.labels.length;
        const named = (rule.wildcard ? extra > 0 : extra === 0) && name.slice(extra).join() === rule.labels.join();
        return named && (rule.port ? [rule.port] : [80, 443]).includes(port);
      });
      const asked = [];
      const policy = new EgressPolicy({
        allowedHosts: list.map((r) => `${r.wildcard ? "*." : ""}${r.labels.join(".")}${r.port ? `:${r.port}` : ""}`),
        resolve: async (host) => (asked.push(host), [PUBLIC]),
      });
      const spelt = odd ? `${name.join(".").toUpperCase()}.` : name.join(".");
      const { decision } = await policy.decide(endpointOf(new URL(`http://${spelt}:${port}`)), "tunnel");
      expect([decision.allowed, asked]).toEqual([expected, expected ? [name.join(".")] : []]);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("addresses", () => {
  const rules = { allowedHosts: ["example.com"] };
  const special = `0.0.0.0 10.1.2.3 100.100.100.200 127.0.0.2 169.254.169.254 172.16.0.1 192.168.1.1 198.18.0.1
    224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fd00::1 fe80::1 fec0::1`;

  test.each(special.split(/\s+/))("%s is refused until the line in the reason is added", async (address) => {
    const { decision } = await decide(rules, "https://example.com", [address]);
    expect(decision.allowed).toBe(false);
    const { allowedHosts } = JSON.parse(decision.reason.slice(decision.reason.indexOf("{")));
    const wider = { allowedHosts: ["example.com", ...allowedHosts] };
    expect((await decide(wider, "https://example.com", [address])).status).toBe("allowed");
  });

  test("only the addresses that passed are kept", async () => {
    const { route } = await decide(rules, "https://example.com", ["10.0.0.1", "other.test", PUBLIC, "2606:2800::1"]);
    expect(route.addresses).toEqual([PUBLIC, "2606:2800::1"]);
  });

  test("localhost is loopback, whatever the resolver says", async () => {
    const { route } = await decide({ allowedHosts: ["localhost:81"] }, "http://localhost:81");
    expect(route.addresses).toEqual(["127.0.0.1", "::1"]);
  });
});

describe("credentials", () => {
  const key = { "x-key": "wide", "x-team": "blue" };
  const rules = {
    allowedHosts: ["*.a.test", "*.a.test:81", "b.test", "10.0.0.1", "10.0.0.1:81"],
    credentials: { "own.a.test": { "X-Key": "own" }, "*.a.test": key, "*.a.test:81": key, "c.test": key },
  };

  test.each([
    ["http://x.a.test", PUBLIC, { port: 443, tls: true, credentials: key }],
    ["http://x.a.test:443", "10.0.0.1", { port: 443, tls: true, credentials: key }],
    ["http://x.a.test:81", PUBLIC, { port: 81, tls: true, credentials: key }],
    ["http://x.a.test:81", "10.0.0.1", { port: 81, tls: false, credentials: key }],
    ["http://own.a.test", PUBLIC, { port: 443, tls: true, credentials: { ...key, "x-key": "own" } }],
    ["http://b.test", PUBLIC, { port: 80, tls: false, credentials: {} }],
  ])("%s at %s", async (url, address, expected) => {
    const { route } = await decide(rules, url, [address]);
    expect(route).toEqual({ host: new URL(url).hostname, addresses: [address], ...expected });
  });

  test("a tunnel gets none, and having some allows nothing", async () => {
    expect((await decide(rules, "https://x.a.test", [PUBLIC], "tunnel")).route.credentials).toEqual({});
    expect((await decide(rules, "https://c.test")).status).toBe("refused");
  });

  test("a token is a secret with its scheme and without", () => {
    const credentials = { "a.test": { Authorization: "Bearer token-1234" } };
    expect(egressSecrets({ credentials })).toEqual(["Bearer token-1234", "token-1234"]);
  });
});

test.each([
  [{ allowedHosts: ["https://me:hunter2@example.com:8443/a"] }, 'Write only its host: "example.com:8443"'],
  [{ allowedHosts: ["*"] }, '"*.example.com"'],
  [{ allowedHosts: ["10.0.0.0/8"] }, "is a range"],
  [{ allowedHosts: ["::1"] }, '"[::1]"'],
  [{ allowedHosts: ["example.com:70000"] }, "1 to 65535"],
  [{ allowedHosts: [""] }, "is not a host"],
  [{ allowedHosts: "example.com" }, "must be a list"],
  [{ credentials: { "a.test": "hunter2" } }, "must be headers"],
  [{ credentials: { "a.test": { Key: "hunter2\n" } } }, "newline"],
  [{ credentials: { "a.test": { Host: "b.test" } } }, "cannot set `Host`"],
])("%j is rejected, with no secret quoted", (rules, hint) => {
  expect(() => checkEgressRules(rules)).toThrow(hint);
  expect(() => checkEgressRules(rules)).not.toThrow("hunter2");
});
