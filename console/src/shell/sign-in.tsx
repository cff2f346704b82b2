import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { hasLapsed } from "../api/client.ts";
import { isRefusal } from "../api/queries.ts";
import { sessionToken, signIn } from "../api/session.ts";
import { go } from "../route.ts";
import { Form } from "../ui/form.tsx";
import { Loading, Problem } from "../ui/states.tsx";

/** Without a `code` it stands in for the page that was asked for, which shows once there is a session. */
export function SignIn({ code }: { code: string | undefined }) {
  const [key, setKey] = useState("");
  const tried = useRef<string>(undefined);
  const isBack = hasLapsed.use();
  const { mutate, isPending, error } = useMutation({
    mutationFn: signIn,
    onSettled(_, failure, credential) {
      if (!failure) hasLapsed.set(false);
      // A link that is opened a second time finds its session already here.
      if ("code" in credential ? !failure || isRefusal(failure) : code !== undefined) go("/inbox", { replace: true });
    },
  });

  useEffect(() => {
    if (code !== undefined && tried.current !== code) mutate({ code: (tried.current = code) });
  }, [code, mutate]);

  if (code !== undefined && (!error || sessionToken.get()) && !(error && !isRefusal(error))) return <Loading />;
  return (
    <main className="sign-in">
      <Form onSubmit={() => mutate({ token: key.trim() })}>
        <img src="icon.svg" alt="" width={40} height={40} />
        <h1>Sign in to Fairlead</h1>
        <p className="muted">
          {isBack && "Your session has ended. "}
          Open the sign-in link that you were given, or paste a key.
        </p>
        <label className="field">
          <span>API key or token</span>
          <input type="password" required autoComplete="off" value={key} onChange={(e) => setKey(e.target.value)} />
        </label>
        <Problem error={error} />
        <button type="submit" className="button primary" disabled={isPending}>
          Sign in
        </button>
        <p className="muted small">
          Whoever runs the server can make a link with <code>fairlead keys link NAME</code>.
        </p>
      </Form>
    </main>
  );
}
