-- Each set's summed similarity to the other sets of its pool, unless both are small. Sets that share a label
-- are paired in rounds, so that memory holds only one round's pairs.
CREATE MACRO stat_similarity_by_pairs(members) AS TABLE
WITH RECURSIVE stat_rounds AS MATERIALIZED (
    SELECT ceil(sum(n_large * (2 * n_sets - n_large)) / greatest(sum(n_sets), 1000000))::BIGINT AS n_rounds
    FROM (
        SELECT count(*) AS n_sets, count(*) FILTER (NOT is_small) AS n_large
        FROM query_table(members)
        GROUP BY pool_id, label_hash
    )
),

stat_paired (turn, answer_id, jaccard, masi) AS (
    SELECT 0::BIGINT, NULL::BIGINT, NULL::DOUBLE, NULL::DOUBLE
    UNION ALL
    (
        WITH this_round AS MATERIALIZED (
            SELECT turn, n_rounds FROM stat_paired, stat_rounds WHERE answer_id IS NULL AND turn < n_rounds
        ),

        -- Materialised, lest the planner pair all sets first and choose afterwards.
        chosen AS MATERIALIZED (
            FROM query_table(members)
            WHERE answer_id % (SELECT n_rounds FROM this_round) = (SELECT turn FROM this_round)
        )

        -- The row without an answer starts the next round.
        SELECT turn + 1, NULL, NULL, NULL FROM this_round
        UNION ALL
        SELECT
            NULL,
            answer_id,
            sum(n * stat_similarity('jaccard', shared, a, b)),
            sum(n * stat_similarity('masi', shared, a, b))
        FROM (
            SELECT one.answer_id, other.n, one.size AS a, other.size AS b, count(*) AS shared
            FROM chosen AS one
            JOIN (
                SELECT pool_id, label_hash, answer_id, n, size, false AS is_small FROM query_table(members)
                UNION ALL
                SELECT pool_id, label_hash, answer_id, n, size, true FROM query_table(members) WHERE NOT is_small
            ) AS other USING (pool_id, label_hash, is_small)
            WHERE one.answer_id <> other.answer_id
            GROUP BY one.answer_id, other.answer_id, other.n, one.size, other.size
        )
        GROUP BY answer_id
    )
)

SELECT answer_id, jaccard, masi FROM stat_paired WHERE answer_id IS NOT NULL
