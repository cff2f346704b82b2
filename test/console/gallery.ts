// Every page and state of the console, on a scene that has something for each. The accessibility test and
// scripts/screenshots.ts both walk through it.

/** Starts the runs that the views need. */
export async function furnish(scene) {
  const { start, admin } = scene;
  const approve = ({ waits }, options = {}) => admin.approve(waits[0].id, { wait: 60, ...options });
  const billing = await scene.as("billing-desk", "run");
  const fixed = await approve(await start("Fix the cart's total", { agent: "coder" }));
  const escalated = await approve(await start("Escalate order 1038, which was charged twice"));
  await approve(await billing.start({ agent: "billing", prompt: "Refund order 1039", wait: 60 }), {
    for: "always",
    expiresInMs: 6e8,
  });
  const stopped = await start("Refund order 1040, if the budget allows", { limits: { steps: 1 } });
  const dispatch = (prompt) => start(prompt, { agent: "dispatch" });
  const planned = await dispatch("Plan the refunds for the broken parcels");
  const underway = await approve(await dispatch("Plan the refunds for last week's parcels"));
  const { waits } = await approve(await dispatch("Plan the refunds that were paid before"));
  const rolledBack = await admin.deny(waits[0].id, { reason: "It was paid in May.", wait: 60 });
  const [unknown, question, click, edit, email, nested] = [
    await start("Wire the foundry its deposit"),
    await start("Ask the courier to collect the bell"),
    await start("Click to void the shipment"),
    await start("Fix the total again", { agent: "coder" }),
    await start("Email the courier about the damage"),
    await start("Escalate order 1042: the bell arrived cracked"),
  ];
  await scene.post("tickets", { type: "survey.answered", sender: "helpdesk" });
  await scene.fire("prices", { type: "price.changed", sender: "catalogue", payload: { sku: "BELL-7" } });
  await scene.fire("stock", { type: "stock.counted", sender: "warehouse", payload: { sku: "BELL-7", left: 3 } });
  const ticket = { id: 5521, subject: "The bell arrived cracked", tags: ["damage", "courier"] };
  const triggered = await scene.fire("tickets", { type: "ticket.opened", sender: "dana", payload: { ticket } });
  return {
    triggered,
    fixed,
    escalated,
    stopped,
    unknown,
    question,
    click,
    edit,
    email,
    nested,
    plans: { planned, underway, rolledBack },
  };
}

/** A name, a route, some text that shows it to be loaded, and the buttons to press once it is. */
export function viewsOf(furnished) {
  const { fixed, escalated, stopped, unknown, question, click, edit, email, nested, plans, triggered } = furnished;
  const inbox = ({ waits }) => `/inbox/${waits[0].id}`;
  return [
    ["inbox", "/inbox", "send_email"],
    ["approval", inbox(nested), "Why it asks"],
    ["approval-edit", inbox(nested), "Why it asks", /^Edit/],
    ["approval-allow", inbox(nested), "Why it asks", /^Allow/],
    ["approval-outward", inbox(email), "Private data", /^Deny/],
    ["approval-diff", inbox(edit), "What it would do"],
    ["approval-screenshot", inbox(click), "On the screen"],
    ["approval-plan", inbox(plans.planned), "Covered by the approval"],
    ["approval-plan-edit", inbox(plans.planned), "Covered by the approval", /^Edit/],
    ["question", inbox(question), "Contact"],
    ["unknown-outcome", `/inbox/${unknown.unsettled[0].id}`, "never reported back"],
    ["decided", "/inbox/wait_gone", "no longer waiting"],
    ["runs", "/runs", "Fix the cart's total"],
    ["runs-none", "/runs?search=zzz", "No run matches"],
    ["runs-new", "/runs", "Fix the cart's total", "New run"],
    ["run", `/runs/${escalated.id}`, "child run", /get_order/],
    ["run-waiting", `/runs/${nested.id}`, "child run"],
    ["run-review", `/runs/${nested.id}`, "child run", "Review"],
    ["run-waterfall", `/runs/${escalated.id}?tab=waterfall`, "Step 1"],
    ["run-plan", `/runs/${plans.underway.id}?tab=plan`, "Word the claim"],
    ["run-plan-undone", `/runs/${plans.rolledBack.id}?tab=plan`, "Undone"],
    ["run-plan-timeline", `/runs/${plans.rolledBack.id}`, "The rollback ended"],
    ["run-details", `/runs/${escalated.id}?tab=details`, "Dollars"],
    ["run-files", `/runs/${fixed.id}?tab=files`, "Evidence"],
    ["run-undo", `/runs/${fixed.id}`, "Finished.", "Undo"],
    ["run-resume", `/runs/${stopped.id}`, "Stopped:", "Resume"],
    ["run-missing", "/runs/run_gone", "Not found"],
    ["run-triggered", `/runs/${triggered.run}`, "Triage this", /Outside data/],
    ["triggers", "/triggers", "Asia/Tokyo"],
    ["triggers-fire", "/triggers", "Asia/Tokyo", "Fire tickets"],
    ["triggers-deliveries", "/triggers?tab=deliveries", "ticket.opened", /^Payload/],
    ["triggers-replay", "/triggers?tab=deliveries&status=failed", "stock.counted", /^Replay/],
    ["tools", "/tools", "Servers"],
    ["tools-standing", "/tools?tab=standing", "These run without asking"],
    ["spend", "/spend", "By model"],
    ["settings", "/spend", "By model", /^root$|^morgan$/],
  ];
}

export async function show(page, url, [, route, text, button]) {
  // By way of another page, so that no dialog or form of the last view is left open.
  await page.goto(`${url}/console/#/none`);
  await page.keyboard.press("Escape");
  await page.goto(`${url}/console/#${route}`);
  await page.getByText(text).first().waitFor();
  if (button) await page.getByRole("button", { name: button }).first().click();
  await page.waitForFunction(() => !document.querySelector(".loading, [aria-keyshortcuts]:disabled"));
}

export async function signInWith(page, url, token, route = "") {
  await page.goto(`${url}/console/#${route}`);
  await page.getByLabel("API key or token").fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("navigation").waitFor();
}
