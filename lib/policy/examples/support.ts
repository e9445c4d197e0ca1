export const SUPPORT = `# For an agent that answers customers. Change the names of the tools and of their arguments to your own.
rules:
  - name: look-ups
    when:
      tool: [get_order, get_customer, search_orders]
    effect: allow
    queue: default

  - name: small refunds
    when:
      tool: issue_refund
      condition: >-
        args.amount > 0 && args.amount <= 100 && args.currency == "EUR"
        && args.all(name, name in ["order", "amount", "currency", "reason"])
    effect: allow
    queue: default
    limits:
      - { sum: args.amount, max: 500, per: 24h }
      - { max: 1, per: 30d, by: args.order }

  - name: large refunds
    when:
      tool: issue_refund
      condition: args.amount > 1000
    effect: review
    queue: managers
    risk: high

  - name: other refunds
    when:
      tool: issue_refund
    effect: review
    deadline: 4h
    on_timeout: escalate
    guidance:
      - Refund only to the card that paid, and never more than was paid.
      - The customer must have agreed to the amount.

  - name: replies
    when:
      tool: send_reply
    effect: review
    grants: { for: 30m, calls: 10 }

tests:
  - name: a small refund passes
    call: { tool: issue_refund, args: { order: A-17, amount: 20, currency: EUR } }
    expect: { effect: allow }
  - name: a negative refund waits
    call: { tool: issue_refund, args: { order: A-17, amount: -20, currency: EUR } }
    expect: { effect: review }
  - name: a refund to another account waits
    call: { tool: issue_refund, args: { order: A-17, amount: 20, currency: EUR, iban: XX00 } }
    expect: { rule: other refunds }
  - name: a refund with no order cannot be counted, and waits
    call: { tool: issue_refund, args: { amount: 20, currency: EUR } }
    expect: { effect: review }
  - name: a large refund goes to a manager
    call: { tool: issue_refund, args: { order: A-17, amount: 5000, currency: EUR } }
    expect: { effect: review, queue: managers }
`;
