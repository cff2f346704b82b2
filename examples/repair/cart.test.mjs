import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "./cart.mjs";

await test("counts each item as often as it was bought", () => {
  assert.equal(total([{ price: 5, quantity: 3 }]), 15);
});

await test("an item with no quantity counts once", () => {
  assert.equal(total([{ price: 5 }]), 5);
});
