-- Takes counts (dataset, question, pool, answer, n, has_sets, number, midrank). Adds the size of the row's pool,
-- and by each metric the summed distance from its answer to every rating in the pool.
CREATE MACRO stat_distances(counts) AS TABLE
WITH stat_pooled AS MATERIALIZED (
    SELECT
        *,
        row_number() OVER () AS answer_id
    FROM query_table(counts)
    JOIN (
        SELECT
            dataset,
            question,
            pool,
            row_number() OVER () AS pool_id,
            count(*) AS pool_answers,
            sum(n)::DOUBLE AS pool_size,
            sum(n * number) AS sum_x,
            sum(n * number * number) AS sum_xx,
            sum(n * midrank) AS sum_r,
            sum(n * midrank * midrank) AS sum_rr
        FROM query_table(counts)
        GROUP BY dataset, question, pool
    ) USING (dataset, question, pool)
),

-- A set is small if it has few subsets, and fewer than its pool has sets to pair it with.
stat_members AS MATERIALIZED (
    SELECT
        pool_id,
        answer_id,
        n::DOUBLE AS n,
        len(labels)::INT AS size,
        size <= least(8, log2(pool_answers / 4)) AS is_small,
        hash(unnest(labels)) AS label_hash
    FROM (SELECT *, stat_labels(answer) AS labels FROM stat_pooled WHERE has_sets AND pool_answers > 1)
)

SELECT
    stat_pooled.* EXCLUDE (pool_id, answer_id, pool_answers, sum_x, sum_xx, sum_r, sum_rr),
    {
        'nominal': pool_size - n,
        'interval': CASE WHEN n = pool_size THEN 0 ELSE pool_size * number * number - 2 * number * sum_x + sum_xx END,
        'ordinal': CASE WHEN n = pool_size THEN 0 ELSE pool_size * midrank * midrank - 2 * midrank * sum_r + sum_rr END,
        -- Subsets count a set's likeness to itself, and pairs do not.
        'jaccard': pool_size - coalesce(by_subsets.jaccard, n) - coalesce(by_pairs.jaccard, 0),
        'masi': pool_size - coalesce(by_subsets.masi, n) - coalesce(by_pairs.masi, 0)
    } AS distances
FROM stat_pooled
LEFT JOIN stat_similarity_by_subsets('stat_members') AS by_subsets USING (answer_id)
LEFT JOIN stat_similarity_by_pairs('stat_members') AS by_pairs USING (answer_id)
