import { type ReactNode, useId, useState } from "react";
import { isJsonObject, type Json, type JsonObject } from "../../../src/core/json.ts";
import { showJson } from "../../../src/display/escape.ts";
import { type Field, fieldsOf } from "../../../src/display/fields.ts";
import { fitsFields, isAmong, problemInJson, roundingIn, usesCrlf } from "./faithful.ts";
import { labelOf } from "./value.tsx";

interface Props {
  schema: JsonObject | undefined;
  initial: Json;
  takesFocus?: boolean;
  offersJson?: boolean;
  onChange: (value: Json) => void;
  /** More links for the end of the form. */
  children?: ReactNode;
}

/** A phone's keyboard would otherwise capitalise and correct what is typed. */
export const VERBATIM = { spellCheck: false, autoCapitalize: "off", autoCorrect: "off", autoComplete: "off" };

/** A field for each property of a flat object, or else JSON. A property that is not touched keeps its exact value. */
export function SchemaForm({ schema, initial, takesFocus = false, offersJson = true, onChange, children }: Props) {
  const [value, setValue] = useState(initial);
  const fields = fieldsOf(schema);
  const [wantsJson, setWantsJson] = useState(() => !fields || !fitsFields(initial, fields));
  const change = (next: Json) => {
    setValue(next);
    onChange(next);
  };
  if (wantsJson || !fields || !isJsonObject(value))
    return (
      <>
        <JsonField initial={value} takesFocus={takesFocus} onChange={change} />
        {children}
      </>
    );
  const set = (name: string, member: Json | undefined) => {
    const entries = Object.entries({ ...value, [name]: member });
    change(Object.fromEntries(entries.flatMap(([key, each]) => (each === undefined ? [] : [[key, each]]))));
  };
  return (
    <>
      {fields.map((field, index) => (
        <FieldInput
          key={field.name}
          field={field}
          takesFocus={takesFocus && index === 0}
          value={Object.hasOwn(value, field.name) ? value[field.name] : undefined}
          onChange={(member) => set(field.name, member)}
        />
      ))}
      {offersJson && (
        <div className="spread">
          <button type="button" className="link" onClick={() => setWantsJson(true)}>
            Edit as JSON
          </button>
          {children}
        </div>
      )}
    </>
  );
}

export function JsonField({
  initial,
  onChange,
  label = "JSON",
  takesFocus = false,
}: {
  initial?: Json;
  label?: string;
  takesFocus?: boolean;
  onChange: (value: Json) => void;
}) {
  const [problem, setProblem] = useState("");
  const [text] = useState(() => (initial === undefined ? "" : showJson(initial, 2)));
  function read(area: HTMLTextAreaElement): void {
    const json = initial === undefined && area.value.trim() === "" ? "null" : area.value;
    const found = problemInJson(json);
    if (!found) onChange(JSON.parse(json));
    area.setCustomValidity(found);
    setProblem(found);
  }
  return (
    <label className="field">
      <span>{label}</span>
      <textarea
        className="mono"
        autoFocus={takesFocus}
        {...VERBATIM}
        rows={Math.min(16, text.split("\n").length + 1)}
        defaultValue={text}
        onChange={(event) => read(event.target)}
      />
      {problem && <small className="bad">{problem}</small>}
    </label>
  );
}

interface FieldProps {
  field: Field;
  takesFocus: boolean;
  value: Json | undefined;
  onChange: (value: Json | undefined) => void;
}

const INPUT_TYPES: Record<string, string> = { email: "email", uri: "url", date: "date" };

function FieldInput({ field, takesFocus, value, onChange }: FieldProps) {
  const { name, about, schema, isRequired, kind, choices } = field;
  const [initial] = useState(value);
  const id = useId();
  const title = typeof schema.title === "string" ? schema.title : labelOf(name);
  const hint = about !== undefined && about !== title && <small id={`${id}-about`}>{about}</small>;

  if (kind === "list") {
    const chosen = Array.isArray(value) ? value : [];
    return (
      <fieldset className="field">
        <legend>{title}</legend>
        {choices.map((choice, index) => (
          <label key={index} className="check">
            <input
              type="checkbox"
              checked={isAmong(choice.value, chosen)}
              onChange={({ target }) =>
                onChange(
                  target.checked ? [...chosen, choice.value] : chosen.filter((each) => !isAmong(each, [choice.value])),
                )
              }
            />
            {choice.label}
          </label>
        ))}
        {hint}
      </fieldset>
    );
  }

  const common = {
    id,
    required: isRequired && initial !== "",
    autoFocus: takesFocus,
    ...VERBATIM,
    "aria-describedby": hint ? `${id}-about` : undefined,
  };
  const text = typeof initial === "string" || typeof initial === "number" ? String(initial) : "";
  const onText = ({ target }: { target: { value: string } }) =>
    onChange(
      target.value === "" && !isRequired ? undefined : target.value.replaceAll("\n", usesCrlf(text) ? "\r\n" : "\n"),
    );
  const bound = (key: string) => (typeof schema[key] === "number" ? schema[key] : undefined);
  return (
    <div className="field">
      <label htmlFor={id}>
        {title} {!isRequired && <span className="muted">(optional)</span>}
      </label>
      {kind === "choice" && (
        <select
          {...common}
          value={String(choices.findIndex((choice) => value !== undefined && isAmong(choice.value, [value]))).replace(
            "-1",
            "",
          )}
          onChange={({ target }) => onChange(target.value === "" ? undefined : choices[Number(target.value)]?.value)}
        >
          <option value="">Choose…</option>
          {choices.map(({ label }, index) => (
            <option key={index} value={index}>
              {label}
            </option>
          ))}
        </select>
      )}
      {kind === "number" && (
        <input
          {...common}
          type="number"
          step={schema.type === "integer" ? 1 : "any"}
          min={bound("minimum")}
          max={bound("maximum")}
          defaultValue={text}
          // Scrolling over a number that has the focus would change it.
          onWheel={({ currentTarget }) => currentTarget.blur()}
          onChange={({ target }) => {
            target.setCustomValidity(roundingIn(target.value));
            onChange(target.value === "" ? undefined : target.valueAsNumber);
          }}
        />
      )}
      {kind === "text" &&
        (text.length > 80 || text.includes("\n") ? (
          <textarea
            {...common}
            rows={Math.min(14, text.split("\n").length + 2)}
            defaultValue={text}
            onChange={onText}
          />
        ) : (
          <input
            {...common}
            type={(typeof schema.format === "string" && INPUT_TYPES[schema.format]) || "text"}
            defaultValue={text}
            onChange={onText}
          />
        ))}
      {hint}
    </div>
  );
}
