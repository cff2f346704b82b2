import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { clearable } from "../../../src/display/clearable.ts";
import { headlineOf, rowsOf, sheetIn } from "../../../src/display/plan.ts";
import { api } from "../api/client.ts";
import { PlanSheetView } from "../plan/sheet.tsx";
import { useIsArmed } from "../ui/arming.ts";
import { useKeys } from "../ui/keys.ts";
import { When } from "../ui/marks.tsx";
import { Preview } from "../ui/patch.tsx";
import { Picture } from "../ui/picture.tsx";
import { Callout, Loaded, Problem } from "../ui/states.tsx";
import { Sentence } from "../ui/text.tsx";
import { Value } from "../ui/value.tsx";
import { AllowForm, DenyForm, EditForm } from "./approval-forms.tsx";
import { type DecisionProps, type ItemOf, useDecide } from "./deciding.ts";
import { Arguments, Request } from "./request.tsx";

const FORMS = { deny: DenyForm, edit: EditForm, allow: AllowForm };

export function Approval(props: DecisionProps<ItemOf<"approval">>) {
  const { item, isInDialog } = props;
  const { wait, obstacle } = item;
  const [form, setForm] = useState<keyof typeof FORMS>();
  const { action, decide } = useDecide(props);
  const isReady = useIsArmed(form) && !action.isPending;
  const mayApprove = obstacle === undefined;
  const mayAllow = mayApprove && (item.covers !== undefined || clearable(wait).length > 0);
  const approve = () => decide(`Approved ${wait.tool}`, () => api.approve(wait.id));
  const open = (next: typeof form) => () => {
    action.reset();
    setForm(next);
  };
  useKeys(
    form
      ? { Escape: open(undefined) }
      : {
          a: mayApprove && isReady && approve,
          d: open("deny"),
          e: mayApprove && open("edit"),
          f: mayAllow && open("allow"),
        },
    { isInDialog },
  );

  const sheet = sheetIn(wait.tool, wait.input);
  const ChosenForm = form && FORMS[form];
  const footer = ChosenForm ? (
    <ChosenForm item={item} action={action} decide={decide} onBack={open(undefined)} />
  ) : (
    <>
      <Problem error={action.error} />
      {obstacle && (
        <Callout tone="plain">
          <Sentence text={obstacle} />
        </Callout>
      )}
      <div className="buttons verdicts">
        {mayApprove && <Verdict label="Edit" keyName="e" onClick={open("edit")} className="quiet" />}
        {mayAllow && <Verdict label="Allow from now on" keyName="f" onClick={open("allow")} className="quiet" />}
        <Verdict label="Deny" keyName="d" onClick={open("deny")} className="main" />
        {mayApprove && (
          <Verdict label="Approve" keyName="a" onClick={approve} className="main primary" disabled={!isReady} />
        )}
      </div>
    </>
  );

  return (
    <Request item={item} footer={footer}>
      <Callout tone={wait.outward || wait.unsettled ? "warn" : "plain"}>
        <strong>Why it asks</strong>
        <p>
          <Sentence text={wait.reason} />
        </p>
        {wait.approvers && <p>Who may approve: {wait.approvers.join(", ") || "nobody"}</p>}
        {wait.expiresAt && (
          <p>
            It expires <When time={wait.expiresAt} isAhead />.
          </p>
        )}
      </Callout>
      {sheet && (
        <section>
          <h3>{headlineOf(rowsOf(sheet))}</h3>
          <PlanSheetView sheet={sheet} isWhole />
        </section>
      )}
      {!sheet && wait.preview !== undefined && (
        <section>
          <h3>What it would do</h3>
          <Preview text={wait.preview} />
        </section>
      )}
      {wait.hasScreenshot && <WaitScreenshot waitId={wait.id} />}
      {!sheet && <Arguments input={wait.input} schema={item.tool?.inputSchema} />}
      {wait.unsettled?.map(({ id, tool, input }) => (
        <section key={id}>
          <div className="spread">
            <h3>It may repeat this {tool}, whose outcome is unknown</h3>
            <a href={`#/inbox/${id}`}>Settle it</a>
          </div>
          <div className="card arguments">
            <Value value={input} />
          </div>
        </section>
      ))}
    </Request>
  );
}

interface VerdictProps {
  label: string;
  keyName: string;
  className: string;
  disabled?: boolean;
  onClick: () => void;
}

function Verdict({ label, keyName, className, ...rest }: VerdictProps) {
  return (
    <button type="button" className={`button ${className}`} aria-keyshortcuts={keyName} {...rest}>
      {label}
      <kbd aria-hidden>{keyName}</kbd>
    </button>
  );
}

function WaitScreenshot({ waitId }: { waitId: string }) {
  const query = useQuery({
    queryKey: ["screenshot", waitId],
    queryFn: () => api.screenshot(waitId),
    staleTime: "static",
  });
  return (
    <section>
      <h3>On the screen</h3>
      <Loaded query={query}>{(image) => <Picture image={image} label="The screen when it asked" />}</Loaded>
    </section>
  );
}
