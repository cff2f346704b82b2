import { isJsonObject, type Json, type JsonObject } from "../../../src/core/json.ts";
import { shorten } from "../../../src/core/text.ts";
import { showJson } from "../../../src/display/escape.ts";
import { Exact } from "./text.tsx";

/** A larger or deeper value reads better, and draws faster, as JSON. */
const MAX_ENTRIES = 100;
const MAX_DEPTH = 3;
/** On a phone, a longer text goes under its name rather than beside it. */
const SHORT_LENGTH = 14;

/** `orderId` and `order_id` become "Order ID". A name with anything odd in it is left as it is. */
export function labelOf(name: string): string {
  if (!/^[a-zA-Z][\w-]*$/.test(name)) return name;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[_-]+/g, " ")
    .toLowerCase();
  return words
    .replace(/\b(id|iban|url|usd|api|sql|html|json)\b/g, (word) => word.toUpperCase())
    .replace(/^./, (first) => first.toUpperCase());
}

function partOf(schema: Json | undefined, ...path: string[]): Json | undefined {
  return path.reduce((part, key) => (isJsonObject(part) && Object.hasOwn(part, key) ? part[key] : undefined), schema);
}

export function JsonBlock({ value }: { value: Json }) {
  return <pre className="block">{showJson(value, 2)}</pre>;
}

/** A value as a form that has been filled in. Nothing in it is left out. */
export function Value({ value, schema, depth = 0 }: { value: Json; schema?: Json; depth?: number }) {
  if (value === "") return <em className="muted">empty text</em>;
  if (typeof value === "string")
    return (
      <span
        className={
          value.includes("\n") || value !== value.trim()
            ? "text block"
            : value.length > SHORT_LENGTH
              ? "text mono long"
              : "text mono"
        }
      >
        <Exact text={value} />
        {/^(true|false|null)$/.test(value) && <em className="muted"> (as text)</em>}
      </span>
    );
  if (typeof value !== "object" || value === null) return <span className="mono">{String(value)}</span>;
  const size = Object.keys(value).length;
  if (size === 0) return <em className="muted">{Array.isArray(value) ? "empty list" : "none"}</em>;
  if (size > MAX_ENTRIES || depth >= MAX_DEPTH) return <JsonBlock value={value} />;
  if (!Array.isArray(value)) return <Fields value={value} schema={schema} depth={depth} />;
  return (
    <ol className="items">
      {value.map((item, index) => (
        <li key={index}>
          <Value value={item} schema={partOf(schema, "items")} depth={depth + 1} />
        </li>
      ))}
    </ol>
  );
}

function Fields({ value, schema, depth }: { value: JsonObject; schema: Json | undefined; depth: number }) {
  // Two names that would read alike are both shown as they are.
  const areDistinct = new Set(Object.keys(value).map(labelOf)).size === Object.keys(value).length;
  return (
    <dl className="fields">
      {Object.entries(value).map(([name, member]) => {
        const about = partOf(schema, "properties", name, "description");
        return (
          <div key={name}>
            <dt title={name}>
              <Exact text={areDistinct ? labelOf(name) : name} />
              {typeof about === "string" && <small>{shorten(about, 140)}</small>}
            </dt>
            <dd>
              <Value value={member} schema={partOf(schema, "properties", name)} depth={depth + 1} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
