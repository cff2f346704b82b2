import { useState } from "react";
import { canonical, type Json } from "../../../src/core/json.ts";
import { clearable } from "../../../src/display/clearable.ts";
import { editableIn } from "../../../src/display/plan.ts";
import type { ApproveBody } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { Select } from "../ui/controls.tsx";
import { Drafts } from "../ui/draft.ts";
import { Form, Submit } from "../ui/form.tsx";
import { SchemaForm } from "../ui/schema-form.tsx";
import { Exact } from "../ui/text.tsx";
import type { Decider, ItemOf } from "./deciding.ts";

type Item = ItemOf<"approval">;
type Props = Decider & { item: Item; onBack: () => void };

const HOUR_MS = 3_600_000;
const LIFETIMES: [string, string][] = [
  ["1", "For an hour"],
  ["24", "For a day"],
  ["168", "For a week"],
  ["720", "For 30 days"],
  ["", "Until it is revoked"],
];

const reasons = new Drafts<string>();
const edits = new Drafts<Json>();

export function DenyForm({ item: { wait }, action, decide, onBack }: Props) {
  const [reason, setReason] = reasons.use(wait.id, "");
  const deny = () => decide(`Denied ${wait.tool}`, () => api.deny(wait.id, { reason: reason.trim() || undefined }));
  return (
    <Form onSubmit={deny}>
      <label className="field">
        <span>Reason</span>
        <textarea
          autoFocus
          rows={2}
          placeholder="The agent is told this, and can try another way"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </label>
      <Submit label="Deny" tone="danger" action={action} onBack={onBack} />
    </Form>
  );
}

export function EditForm({ item: { wait, tool }, action, decide, onBack }: Props) {
  const asked = editableIn(wait.tool, wait.input);
  const [input, setInput] = edits.use(wait.id, asked);
  const [attempt, setAttempt] = useState(0);
  const isChanged = canonical(input) !== canonical(asked);
  function startAgain(): void {
    setInput(asked);
    setAttempt(attempt + 1);
  }
  return (
    <Form onSubmit={() => decide(`Approved ${wait.tool} with your changes`, () => api.approve(wait.id, { input }))}>
      <SchemaForm key={attempt} schema={tool?.inputSchema} initial={input} takesFocus onChange={setInput}>
        {isChanged && (
          <button type="button" className="link" onClick={startAgain}>
            Drop my changes
          </button>
        )}
      </SchemaForm>
      <Submit label="Approve with changes" action={action} onBack={onBack} isBlocked={!isChanged} />
    </Form>
  );
}

export function AllowForm({ item, action, decide, onBack }: Props) {
  const { wait, covers, run, origin } = item;
  const [chosen, setChosen] = useState(0);
  const [hours, setHours] = useState("168");
  const whose = `${origin.at(-1)}${run.principal ? ` for ${run.principal.id}` : ""}`;
  const choices: { words: string; subject: string; body: ApproveBody }[] = clearable(wait).map((clear) => ({
    words: "For the rest of this run, let it send to",
    subject: clear,
    body: { clear },
  }));
  if (covers !== undefined) {
    const expiresInMs = Number(hours) * HOUR_MS || undefined;
    choices.push(
      { words: "For the rest of this run, allow", subject: covers, body: { for: "run" } },
      { words: `In every run of ${whose}, allow`, subject: covers, body: { for: "always", expiresInMs } },
    );
  }
  const body = choices[chosen]?.body;
  return (
    <Form onSubmit={() => decide(`Allowed ${wait.tool} from now on`, () => api.approve(wait.id, body))}>
      <fieldset className="field">
        <legend>Approve it, and stop asking</legend>
        {choices.map(({ words, subject }, index) => (
          <label key={index} className="check">
            <input
              type="radio"
              name="reach"
              autoFocus={index === 0}
              checked={index === chosen}
              onChange={() => setChosen(index)}
            />
            <span>
              {words}{" "}
              <code>
                <Exact text={subject} />
              </code>
              {subject === wait.tool && " with any arguments"}
            </span>
          </label>
        ))}
      </fieldset>
      {body?.for === "always" && <Select label="How long" value={hours} onChange={setHours} options={LIFETIMES} />}
      <Submit label="Approve and allow" action={action} onBack={onBack} />
    </Form>
  );
}
