import type { Sql } from "@/db/sql";

/** Stores `count` copies of a review, far faster than they could be posted. */
export async function copyReview(sql: Sql, id: string, count: number): Promise<void> {
  await sql`
    with own as materialized (
      select gen_random_uuid() as id, nextval('reviews_number_seq') as number, null as idempotency_key, null as dedupe_key
      from generate_series(1, ${count}::int)
    ),
    copies as (
      insert into reviews overriding system value
      select copy.* from reviews, own, jsonb_populate_record(reviews, to_jsonb(own)) as copy
      where reviews.id = ${id} returning id as review_id
    )
    insert into payloads
    select copy.* from copies, payloads, jsonb_populate_record(payloads, to_jsonb(copies)) as copy
    where payloads.review_id = ${id}`;
}
