export const DATABASE = `# For an agent with a PostgreSQL tool. Also give that tool a database role that can do no more than it should.
rules:
  - name: private tables
    when:
      tool: run_sql
      condition: >-
        sql(args.query).statements.exists(each, each.tables.exists(table,
          table.matches("(^|[.])(credentials|api_keys|pg_authid|pg_shadow|pg_stats.*|pg_statistic.*)$")))
    effect: review
    queue: managers

  - name: plain queries
    when:
      tool: run_sql
      condition: sql(args.query).read_only
    effect: allow
    queue: default
    limits:
      - { max: 600, per: 1h }

  - name: whole tables
    when:
      tool: run_sql
      condition: >-
        sql(args.query).statements.exists(each, each.type in ["drop", "truncate"]
          || (each.type in ["update", "delete"] && !each.has_where))
    effect: review
    queue: managers
    risk: critical
    guidance: Check that there is a backup from today, and that it has been restored once.

  - name: at the weekend
    when:
      tool: run_sql
      condition: now.getDayOfWeek("UTC") in [0, 6]
    effect: review
    risk: high

  - name: other statements
    when:
      tool: run_sql
    effect: review
    guidance: Check how many rows the WHERE finds, and which locks the statement takes.

tests:
  - name: a query passes
    call: { tool: run_sql, args: { query: "select status, count(*) from orders group by 1" } }
    expect: { effect: allow }
  - name: a delete inside a query waits
    call: { tool: run_sql, args: { query: "with gone as (delete from orders returning *) select * from gone" } }
    expect: { rule: whole tables }
  - name: a private table waits
    call: { tool: run_sql, args: { query: "select * from auth.credentials" } }
    expect: { effect: review, queue: managers }
  - name: a change on a Tuesday is an ordinary review
    call: { tool: run_sql, args: { query: "update orders set paid = true where id = 7" }, at: 2026-03-31T14:00:00Z }
    expect: { rule: other statements }
  - name: a change on a Sunday needs confirming
    call: { tool: run_sql, args: { query: "update orders set paid = true where id = 7" }, at: 2026-03-29T14:00:00Z }
    expect: { rule: at the weekend }
`;
