import { useState } from "react";
import type { Json } from "../../../src/core/json.ts";
import { api } from "../api/client.ts";
import { Form } from "../ui/form.tsx";
import { useKeys } from "../ui/keys.ts";
import { Markdown } from "../ui/markdown.tsx";
import { defaultsOf, SchemaForm } from "../ui/schema-form.tsx";
import { Problem } from "../ui/states.tsx";
import { formFor } from "./answer-form.ts";
import { type DecisionProps, type ItemOf, useDecide, useIsArmed } from "./deciding.ts";
import { Request } from "./request.tsx";

export function Question(props: DecisionProps<ItemOf<"question">>) {
  const { item, isInDialog } = props;
  const { wait } = item;
  const { schema, answerIn } = formFor(wait.schema);
  const [value, setValue] = useState<Json>(schema ? defaultsOf(schema) : {});
  const { action, decide } = useDecide(props);
  const isReady = useIsArmed() && !action.isPending;
  const decline = () => decide("Declined the question", () => api.deny(wait.id));
  useKeys({ d: isReady && decline }, { isInDialog });

  const footer = (
    <>
      <Problem error={action.error} />
      <div className="buttons">
        <button type="button" className="button" disabled={!isReady} aria-keyshortcuts="d" onClick={decline}>
          Decline
        </button>
        <button type="submit" className="button primary" disabled={!isReady}>
          {schema ? "Send the answer" : "Confirm"}
        </button>
      </div>
    </>
  );
  return (
    <Form
      className="page"
      onSubmit={() => decide("Sent your answer", () => api.answer(wait.id, { value: answerIn(value) }))}
    >
      <Request item={item} footer={footer}>
        <div className="card question stack">
          <Markdown text={wait.question} />
          {schema && <SchemaForm schema={schema} initial={value} onChange={setValue} />}
        </div>
      </Request>
    </Form>
  );
}
