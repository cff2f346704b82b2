import { OpenAPIHono, type RouteConfig, z } from "@hono/zod-openapi";
import type { Role } from "../../core/records.ts";
import { readJson } from "../body.ts";
import type { Identity, ServerEnv } from "../identity.ts";
import { checked } from "../problems.ts";
import { requireRole } from "./access.ts";
import { failure } from "./replies/parts.ts";

interface Route<Path, Query, Headers, Body> {
  /** Its name in the OpenAPI document. */
  id: string;
  method: "get" | "post";
  /** A parameter named `{path}` may hold slashes. */
  path: Path;
  summary: string;
  /** Any one of them lets a caller in. What it may then do to a given run is for the handler to check. */
  roles: readonly Role[];
  query?: Query;
  headers?: Headers;
  body?: Body;
  status?: 201;
}

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

interface Input<Path, Query, Headers, Body> {
  identity: Identity;
  params: Record<ParamsOf<Path>, string>;
  query: z.output<Query>;
  headers: z.output<Headers>;
  body: z.output<Body>;
  request: Request;
}

/** A schema for JSON, or the media type of a response that the handler makes itself. */
type Reply = z.ZodType | `${string}/${string}`;
type Result<R> = R extends z.ZodType ? z.output<R> : Response;

const NOTHING = z.strictObject({});
const ANY_HEADERS = z.object({});

export const PRIVATE_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** Declares each route once, for the router, the checks on its input and the OpenAPI document. */
export class Routes {
  readonly app = new OpenAPIHono<ServerEnv>();
  readonly #maxBytes: number;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  add<Path extends string, Q extends z.ZodObject, H extends z.ZodObject, B extends z.ZodObject, R extends Reply>(
    route: Route<Path, Q, H, B> & { reply: R },
    handler: (input: Input<Path, Q, H, B>) => Promise<Result<R>>,
  ): void;
  add(
    route: Route<string, z.ZodObject, z.ZodObject, z.ZodObject> & { reply: Reply },
    handler: (input: Input<string, z.ZodObject, z.ZodObject, z.ZodObject>) => Promise<unknown>,
  ): void {
    const { method, path, roles, status = 200 } = route;
    this.app.openAPIRegistry.registerPath(operationOf(route));
    const pattern = path.replace(/\{(\w+)\}/g, (_, name) => (name === "path" ? ":path{.+}" : `:${name}`));
    this.app.on(method, pattern, async (c) => {
      const identity = c.get("identity");
      requireRole(identity, roles);
      const query = checked("The query", route.query ?? NOTHING, lone(c.req.queries()));
      const headers = checked("The headers", route.headers ?? ANY_HEADERS, c.req.header());
      const given = route.body && (await readJson(c.req.raw, this.#maxBytes));
      const body = checked("The body", route.body ?? NOTHING, given === undefined ? {} : given);
      const result = await handler({ identity, params: c.req.param(), query, headers, body, request: c.req.raw });
      return result instanceof Response ? result : Response.json(result, { status, headers: PRIVATE_HEADERS });
    });
  }
}

/** A parameter that is repeated stays a list, which no schema takes. */
function lone(queries: Record<string, string[]>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(queries).map(([key, all]) => [key, all.length === 1 ? all[0] : all]));
}

function operationOf(route: Route<string, z.ZodObject, z.ZodObject, z.ZodObject> & { reply: Reply }): RouteConfig {
  const { id, method, path, summary, roles, query, headers, body, reply, status = 200 } = route;
  const asJson = (schema: z.ZodType) => ({ "application/json": { schema } });
  const names = [...path.matchAll(/(?<=\{)\w+/g)].map(([name]) => name);
  return {
    operationId: id,
    method,
    path,
    summary,
    description: `Roles: ${[...new Set([...roles, "admin"])].join(", ")}.`,
    request: {
      params: z.object(Object.fromEntries(names.map((name) => [name, z.string()]))),
      query,
      headers,
      body: body && { required: !body.safeParse({}).success, content: asJson(body) },
    },
    responses: {
      [status]: {
        description: "Success.",
        content: typeof reply === "string" ? { [reply]: { schema: { type: "string" } } } : asJson(reply),
      },
      default: { description: "A refusal, or a failure.", content: asJson(failure) },
    },
  };
}
