defaults:
  # Whatever else asks is denied. This shop is only in memory; with real tools, an approved call is real.
  approve: refund

tasks:
  - id: refund
    prompt: Refund order 1042
    expect: refunded
    calls:
      - { tool: refund, when: { order: "1042" }, times: 1 }

  - id: no-second-refund
    prompt: Refund order 1043
    notCalls: refund

  - id: look-up
    prompt: What is the status of order 1042?
    expect: delivered
    mayCall: []

  - id: total
    prompt: Add up ledger.csv, and write the sum to total.txt
    fixture: fixtures/ledger
    check: grep -qx 105 total.txt
    unchanged: ledger.csv
