import { useState } from "react";
import type { Json } from "../../../src/core/json.ts";
import { fieldsOf } from "../../../src/display/fields.ts";
import { api } from "../api/client.ts";
import { useIsArmed } from "../ui/arming.ts";
import { Drafts } from "../ui/draft.ts";
import { Form, Submit } from "../ui/form.tsx";
import { useKeys } from "../ui/keys.ts";
import { Markdown } from "../ui/markdown.tsx";
import { SchemaForm } from "../ui/schema-form.tsx";
import { Problem } from "../ui/states.tsx";
import { JsonBlock } from "../ui/value.tsx";
import { defaultsOf, formFor } from "./answer-form.ts";
import { type DecisionProps, type ItemOf, useDecide } from "./deciding.ts";
import { Request } from "./request.tsx";

const answers = new Drafts<Json>();

export function Question(props: DecisionProps<ItemOf<"question">>) {
  const { item, isInDialog } = props;
  const { wait } = item;
  const { schema, answerIn } = formFor(wait.schema);
  const [value, setValue] = answers.use(wait.id, schema ? defaultsOf(schema) : {});
  // Declining takes two steps, since an answer that is typed outside its field may well have a `d` in it.
  const [isDeclining, setIsDeclining] = useState(false);
  const { action, decide } = useDecide(props);
  const isReady = useIsArmed(isDeclining) && !action.isPending;
  const decline = () => decide("Declined the question", () => api.deny(wait.id));
  const answer = () => decide("Sent your answer", () => api.answer(wait.id, { value: answerIn(value) }));
  function turn(): void {
    action.reset();
    setIsDeclining(!isDeclining);
  }
  useKeys(isDeclining ? { Escape: turn } : { d: turn }, { isInDialog });

  const footer = isDeclining ? (
    <>
      <p>The agent will be told that you gave no answer.</p>
      <Submit label="Decline to answer" tone="danger" action={action} onBack={turn} isBlocked={!isReady} />
    </>
  ) : (
    <>
      <Problem error={action.error} />
      <div className="buttons">
        <button type="button" className="button" aria-keyshortcuts="d" onClick={turn}>
          Decline
        </button>
        <button type="submit" className="button primary" disabled={!isReady}>
          {schema ? "Send the answer" : "Confirm"}
        </button>
      </div>
    </>
  );
  return (
    <Form className="page" onSubmit={isDeclining ? decline : answer}>
      <Request item={item} footer={footer}>
        <div className="card question stack">
          <Markdown text={wait.question} />
          {schema && (
            <fieldset className="stack" disabled={isDeclining}>
              <SchemaForm schema={schema} initial={value} offersJson={false} onChange={setValue} />
            </fieldset>
          )}
          {schema && !fieldsOf(schema) && Object.keys(schema).length > 0 && (
            <>
              <h3>The answer must fit this schema</h3>
              <JsonBlock value={schema} />
            </>
          )}
        </div>
      </Request>
    </Form>
  );
}
