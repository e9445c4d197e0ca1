export const SAMPLE_POLICY = `queues:
  - name: finance
    members: [operator@example.com, manager@example.com]
  - name: release
    members: [operator@example.com, manager@example.com, admin@example.com]

rules:
  # Raise this limit and try a dry run: operators have cut refunds of 1440 USD.
  - name: small refunds
    when:
      tool: refund_invoice
      condition: args.amount > 0 && args.amount <= 100 && args.currency == "USD"
    effect: allow
    queue: finance

  - name: other refunds
    when:
      tool: refund_invoice
    effect: review
    queue: finance
    deadline: 2h
    on_timeout: escalate
    guidance:
      - Refund only to the card that paid, and never more than the invoice's total.
      - The customer must have agreed to the amount.

  - name: code edits
    when:
      tool: Edit
    effect: review
    guidance: An edit should change nothing but what was asked for.
    grants: { for: 1h, calls: 20 }

  - name: production deployments
    when:
      tool: deploy_service
      # Any other name, such as "Prod", counts as production.
      condition: args.environment != "staging" && args.environment != "development"
    effect: review
    queue: release
    approvals: 2
    valid_for: 1h

tests:
  - name: a negative refund waits
    call: { tool: refund_invoice, args: { amount: -50, currency: USD } }
    expect: { effect: review, queue: finance }
`;
