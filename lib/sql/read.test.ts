import { beforeAll, expect, test } from "vitest";
import { loadSqlParser } from "./parser";
import { readSql } from "./read";

beforeAll(loadSqlParser);

const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trim());

test.each(
  lines(`
    select 1
    SELECT c.name, count(*), sum(o.total)::numeric(10,2) FROM customers c JOIN orders o USING (id) GROUP BY 1 ORDER BY 2 DESC LIMIT 5;
    with recent as (select * from orders where at > now() - interval '1 day') select * from recent union all select * from old
    select extract(year from at), coalesce(a, b), case when a in (1, 2) then 'x' end, data->>'k', tags[1] from t where a like 'x%' and b between $1 and 3
    select row_number() over (partition by a order by b), trim(name), at at time zone 'UTC', current_date from t
    select n.n, e.key from generate_series(1, 3) as n(n), jsonb_each('{}') e
    select 'delete from t' as "drop table" -- ; drop table t
    explain analyze select * from t
    show search_path; table t; values (1)
  `),
)("%s only reads", (text) => expect(readSql(text).read_only).toBe(true));

test.each([
  ...lines(String.raw`
    select 1; delete from t
    with gone as (delete from t returning *) select * from gone
    select * from (with a as (update t set x = 1 returning x) select * from a) b
    explain analyze delete from t
    select * into copy from t
    select 1 into copy union select 2
    select * from t for update
    select * from (select * from t for share) a
    (select * from t for update) union select * from u
    select nextval('s')
    select pg_sleep(100)
    select pg_advisory_lock(1)
    select set_config('role', 'admin', false)
    select * from dblink('host=example.com', 'select 1') as t(a int)
    select 1 where exists (select lo_import('/etc/passwd'))
    select 1 order by my_function()
    select count(*) filter (where pg_terminate_backend(1)) from t
    select public.lower('a')
    select "LOWER"('a')
    select 1 operator(public.+) 1
    select (7).pg_terminate_backend
    select n.pg_terminate_backend from generate_series(1, 9) n
    select unnest.pg_read_file from unnest(array['a'])
    copy t to program 'sh'
    do $$ begin delete from t; end $$
    call tidy()
    set role admin
    lock table t
    commit
    notify x
    select 1 /*! ; drop table t */
    select 'a\', '; drop table t; -- '
    selec 1
    -- nothing
  `),
  "",
  "select 1\0; drop table t",
  `select ${"1+".repeat(40_000)}1`,
  `select ${"(".repeat(20_000)}1${")".repeat(20_000)}`,
])("%#: %j does not, and the next query is read as before", (text) => {
  expect([readSql(text).read_only, readSql("select 1").read_only]).toEqual([false, true]);
});

test("statements give their type and their tables, also inside a WITH", () => {
  const brief = (text) =>
    readSql(text).statements?.map(
      ({ type, tables, has_where }) => `${type} ${tables.join()}${has_where ? " where" : ""}`,
    );
  expect(
    brief("with a as (delete from s.t returning *) select * from a, U; update t set x = 1 from v where true"),
  ).toEqual(["select s.t,u", "delete s.t", "update t,v where"]);
  expect(brief("with secrets as (select * from secrets) select * from secrets")).toEqual(["select secrets"]);
  expect(brief("with t as (select 1) delete from t")).toEqual(["delete t"]);
  expect(
    brief("drop table a, s.b; truncate c; alter table d add x int; create index on e (x); revoke all on f from x"),
  ).toEqual(["drop a,s.b", "truncate c", "alter d", "create e", "revoke f"]);
  expect(brief("delete form t")).toBeUndefined();
});
