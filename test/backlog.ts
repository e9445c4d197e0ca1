import type { Sql } from "postgres";

/** Stores `count` copies of a review that has no replay key, far faster than they could be posted. */
export async function copyReview(sql: Sql, id: string, count: number): Promise<void> {
  await sql`
    with copies as (
      insert into reviews overriding system value
      select copy.* from reviews, generate_series(1, ${count}::int) as each, jsonb_populate_record(reviews,
        jsonb_build_object('id', gen_random_uuid(), 'number', nextval('reviews_number_seq'), 'group_id', each)) as copy
      where reviews.id = ${id} returning id
    )
    insert into payloads
    select copy.* from copies, payloads, jsonb_populate_record(payloads, jsonb_build_object('review_id', copies.id)) as copy
    where payloads.review_id = ${id}`;
}
