import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRuntime } from "../../src/index.ts";
import { hostnameIn } from "../../src/server/auth/hosts.ts";
import { RateLimiter } from "../../src/server/auth/limiter.ts";
import { tempStore } from "../support/runs.ts";
import { guardedApp, skip } from "./auth-support.ts";

const WELL_KNOWN = "/.well-known/oauth-protected-resource";

describe("API keys", () => {
  test("a key gives its principal and roles", async () => {
    const { ask, key } = await guardedApp();
    const { body } = await ask(await key("dana", ["approve"]));
    expect(body).toEqual({ principal: { id: "dana" }, roles: ["approve"] });
  });

  test("only a bearer header counts", async () => {
    const { ask, key } = await guardedApp();
    const token = await key("ci");
    const attempts = [
      {},
      { path: `/v1/runs?access_token=${token}` },
      ...[token, `Basic ${token}`, `Bearer ${token} ${token}`, "Bearer"].map((authorization) => ({
        headers: { authorization },
      })),
    ];
    for (const attempt of attempts) {
      expect(await ask(undefined, attempt)).toMatchObject({
        status: 401,
        message: expect.stringContaining("fairlead keys create"),
      });
    }
    expect((await ask(undefined, { headers: { authorization: `bearer ${token}` } })).status).toBe(200);
  });

  test("a revocation through another connection to the store holds from the next request", async () => {
    const store = tempStore();
    const { ask, auth, logs } = await guardedApp({}, { store });
    await using other = await createRuntime({ store });
    const { key, token } = await other.keys.create({ principal: "ci", roles: ["run"] });
    const stream = new Request("http://localhost/", { headers: { authorization: `Bearer ${token}` } });
    expect((await ask(token)).status).toBe(200);
    expect(await auth.hasLapsed(stream)).toBe(false);
    await other.keys.revoke(key.id);
    const refused = await ask(token);
    expect(refused.status).toBe(401);
    expect(refused.headers.get("www-authenticate")).toContain('error="invalid_token"');
    expect(await auth.hasLapsed(stream)).toBe(true);
    expect(logs).toHaveLength(1);
    expect(JSON.stringify([logs, refused.body])).not.toContain(token);
  });

  test("a key expires", async () => {
    const { ask, runtime } = await guardedApp();
    const { token } = await runtime.keys.create({ principal: "ci", roles: ["run"], expiresInMs: 60_000 });
    expect((await ask(token)).status).toBe(200);
    skip(61_000);
    expect((await ask(token)).status).toBe(401);
  });
});

describe("protected-resource metadata", () => {
  test.each([
    ["/v1/runs", ""],
    ["/mcp", "/mcp"],
    ["/mcp/git%20hub", "/mcp/git%20hub"],
  ])("a 401 at %s leads to the metadata of that resource", async (path, resource) => {
    const { ask } = await guardedApp({ publicUrl: () => new URL("https://agents.example.com/team/") });
    const { headers } = await ask(undefined, { path });
    const base = "https://agents.example.com/team";
    expect(headers.get("www-authenticate")).toBe(`Bearer resource_metadata="${base}${WELL_KNOWN}${resource}"`);
    expect((await ask(undefined, { path: WELL_KNOWN + resource })).body).toEqual({
      resource: base + resource,
      resource_name: "Fairlead",
      bearer_methods_supported: ["header"],
    });
  });

  test("it names the issuer, and never a scope that approves", async () => {
    const roles = { run: ["everything", "tools"], approve: ["everything"] };
    const oidc = { issuer: "https://login.example.com", audience: "fairlead", roles };
    const { ask } = await guardedApp({ auth: { oidc } });
    const { body } = await ask(undefined, { path: `${WELL_KNOWN}/mcp` });
    expect(body).toMatchObject({ authorization_servers: [oidc.issuer], scopes_supported: ["tools"] });
    expect((await ask(undefined, { path: "/mcp" })).headers.get("www-authenticate")).toContain('scope="tools"');
  });
});

describe("Host and Origin", () => {
  test("loopback names, the public one and the allowed ones are served", async () => {
    const publicUrl = () => new URL("https://agents.example.com");
    const { ask, key } = await guardedApp({ publicUrl, allowedHosts: ["Fairlead.internal"] });
    const token = await key("ci");
    for (const host of ["localhost", "LOCALHOST:80", "[::1]:4747", "agents.example.com", "fairlead.internal:8080"]) {
      expect((await ask(token, { host })).status, host).toBe(200);
    }
    expect((await ask(token, { headers: { origin: "https://agents.example.com" } })).status).toBe(200);
    expect((await ask(token, { headers: { origin: "http://agents.example.com" } })).status).toBe(403);
  });

  test("any other name is refused, though the public URL is taken from the request", async () => {
    const { ask, key } = await guardedApp();
    const token = await key("ci");
    for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example", "x@localhost"]) {
      for (const path of ["/mcp", WELL_KNOWN]) {
        const { status, message } = await ask(token, { host, path });
        expect([status, message], host).toEqual([403, expect.stringContaining("serve.allowedHosts")]);
      }
    }
  });

  test("only our own pages and the allowed ones may call", async () => {
    const { ask, key } = await guardedApp();
    const token = await key("ci");
    expect((await ask(token, { headers: { origin: "http://127.0.0.1:4747" } })).status).toBe(200);
    for (const origin of ["https://other.example", "null", "", "http://127.0.0.1:3000", "http://localhost"]) {
      const { status, message, headers } = await ask(token, { headers: { origin } });
      expect([status, message], origin).toEqual([403, expect.stringContaining("serve.allowedOrigins")]);
      expect(headers.has("access-control-allow-origin")).toBe(false);
    }
  });

  test("an allowed origin gets its preflight with no credential, and can read a 401", async () => {
    const origin = "https://app.example.com";
    const { ask } = await guardedApp({ allowedOrigins: [origin] });
    const asked = { origin, "access-control-request-headers": "authorization" };
    const preflight = await ask(undefined, { method: "OPTIONS", headers: asked });
    expect(preflight.status).toBe(204);
    expect(preflight.headers.get("access-control-allow-headers")).toBe("authorization");
    const { status, headers } = await ask(undefined, { headers: { origin } });
    expect([status, headers.get("access-control-allow-origin")]).toEqual([401, origin]);
    expect(headers.get("access-control-expose-headers")).toContain("www-authenticate");
    expect(headers.has("access-control-allow-credentials")).toBe(false);
  });

  test("a pattern or a URL among the hosts is a mistake", async () => {
    for (const host of ["*.example.com", "https://example.com"]) {
      await expect(guardedApp({ allowedHosts: [host] })).rejects.toThrow("serve.allowedHosts");
    }
  });

  test("a Host is read as a URL parser would read it, or not at all", async () => {
    const part = fc.constantFrom("localhost", "example", ".", ":", "80", "@", "/", "\\", "#", "?", "[::1]", " ", "A");
    await fc.assert(
      fc.property(fc.array(part, { maxLength: 6 }), (parts) => {
        const name = hostnameIn(parts.join(""));
        const url = URL.parse(`http://${parts.join("")}`);
        if (name === undefined || !url || /^[\d.]+$/.test(name)) return;
        expect([url.hostname, url.username, url.pathname]).toEqual([name, "", "/"]);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe("rates", () => {
  test("a principal's keys share one limit, which `principals` can replace", async () => {
    const principals = { "ci-*": { rateLimit: { calls: 3, perMs: 3_600_000 } } };
    const { ask, key } = await guardedApp({ rateLimit: { calls: 1, perMs: 3_600_000 } }, { principals });
    const statuses = async (...names: string[]) => {
      const found = [];
      for (const name of names) found.push((await ask(await key(name))).status);
      return found;
    };
    expect(await statuses("dana", "dana", "eli")).toEqual([200, 429, 200]);
    expect(await statuses("ci-1", "ci-1", "ci-1", "ci-1", "ci-2")).toEqual([200, 200, 200, 429, 200]);
    const { headers, body } = await ask(await key("dana"));
    expect(Number(headers.get("retry-after"))).toBeGreaterThan(3000);
    expect(body.error.code).toBe("rate_limited");
  });

  test("bad credentials are slowed and no longer logged, and good ones still pass", async () => {
    const { ask, key, logs } = await guardedApp();
    for (let count = 0; count < 60; count++) expect((await ask(`flk_${count}`)).status).toBe(401);
    const { status, headers } = await ask("flk_wrong");
    expect([status, headers.has("retry-after"), logs.length]).toEqual([429, true, 60]);
    expect((await ask(await key("ci"))).status).toBe(200);
    expect((await ask()).status).toBe(401);
  });

  test("no window holds more than the limit, and the wait that is given is enough", async () => {
    const gaps = fc.array(fc.nat(120), { maxLength: 200 });
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 20 }), gaps, (calls, steps) => {
        const limit = { calls, perMs: 640 };
        let now = 0;
        const limiter = new RateLimiter(() => now);
        const admitted: number[] = [];
        const within = (ms: number) => admitted.filter((at) => at > now - ms).length;
        for (const step of steps) {
          now += step;
          const waitMs = limiter.take("a", limit);
          // A batch may be remembered for a thirty-second of the window too long.
          expect(waitMs === 0 || within(640 + 20) >= calls).toBe(true);
          now += waitMs;
          expect(waitMs && limiter.take("a", limit)).toBe(0);
          admitted.push(now);
          expect(within(640)).toBeLessThanOrEqual(calls);
        }
      }),
      { seed: 1 },
    );
  });

  test("it remembers only the 10,000 keys that were last seen", () => {
    const limiter = new RateLimiter(() => 0);
    const take = (key: string) => limiter.take(key, { calls: 1, perMs: 1000 });
    take("quiet");
    for (let count = 0; count < 10_000; count++) for (const key of ["busy", `other-${count}`]) take(key);
    expect([take("busy"), take("quiet")]).toEqual([1000, 0]);
  });
});
