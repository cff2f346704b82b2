import { useState } from "react";
import type { Json } from "../../../src/core/json.ts";
import { api } from "../api/client.ts";
import { useIsArmed } from "../ui/arming.ts";
import { Form, Submit } from "../ui/form.tsx";
import { useKeys } from "../ui/keys.ts";
import { JsonField } from "../ui/schema-form.tsx";
import { Callout } from "../ui/states.tsx";
import { Sentence } from "../ui/text.tsx";
import { type DecisionProps, type ItemOf, useDecide } from "./deciding.ts";
import { Arguments, Request } from "./request.tsx";

export function Unsettled(props: DecisionProps<ItemOf<"unsettled">>) {
  const { item, isInDialog } = props;
  const { call, reason, obstacle } = item;
  const [happened, setHappened] = useState<boolean>();
  const [output, setOutput] = useState<Json>(null);
  const { action, decide } = useDecide(props);
  const isArmed = useIsArmed(happened);
  function back(): void {
    action.reset();
    setHappened(undefined);
    setOutput(null);
  }
  useKeys({ Escape: happened !== undefined && back }, { isInDialog });

  function footer() {
    if (obstacle !== undefined)
      return (
        <Callout tone="plain">
          <Sentence text={obstacle} />
        </Callout>
      );
    if (happened === undefined)
      return (
        <div className="buttons">
          <button type="button" className="button" onClick={() => setHappened(false)}>
            It did not happen
          </button>
          <button type="button" className="button" onClick={() => setHappened(true)}>
            It happened
          </button>
        </div>
      );
    const body = { happened, ...(happened && output !== null && { output }) };
    return (
      <Form onSubmit={() => decide(`Settled ${call.tool}`, () => api.settle(call.id, body))}>
        <p>
          {happened
            ? "The agent will be told that it took effect."
            : "The agent will be told that it had no effect, and may try it again."}{" "}
          This cannot be changed afterwards.
        </p>
        {happened && (
          <details onInvalid={({ currentTarget }) => (currentTarget.open = true)}>
            <summary>Add its result, if an undo needs it</summary>
            <JsonField label="The result, as JSON" onChange={setOutput} />
          </details>
        )}
        <Submit
          label={`Record that it ${happened ? "happened" : "did not happen"}`}
          action={action}
          onBack={back}
          isBlocked={!isArmed}
        />
      </Form>
    );
  }

  return (
    <Request item={item} footer={footer()}>
      <Callout tone="warn">
        <strong>This started and never reported back</strong>
        <p>Look in the system that it acts on, and record what you find. It is not repeated on a guess.</p>
      </Callout>
      <Arguments input={call.input} schema={item.tool?.inputSchema} />
      <section>
        <h3>What is known</h3>
        <p>
          <Sentence text={reason} />
        </p>
      </section>
    </Request>
  );
}
