-- Takes counts (dataset, question, metric, pool, answer, position, n). Adds the size of the row's pool, and
-- the summed distance from its answer to every rating in the pool, without forming all pairs of answers.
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
            metric,
            pool,
            row_number() OVER () AS pool_id,
            count(*) AS pool_answers,
            sum(n)::DOUBLE AS pool_size,
            sum(n * position) AS sum_x,
            sum(n * position * position) AS sum_xx
        FROM query_table(counts)
        GROUP BY dataset, question, metric, pool
    ) USING (dataset, question, metric, pool)
),

-- A set is small if it has few subsets, and fewer than its pool has sets to pair it with.
stat_members AS MATERIALIZED (
    SELECT
        pool_id,
        answer_id,
        metric,
        n,
        len(labels)::INT AS size,
        size <= least(8, log2(pool_answers / 4)) AS is_small,
        hash(unnest(labels)) AS label_hash
    FROM (SELECT *, stat_labels(answer) AS labels FROM stat_pooled WHERE metric IN ('jaccard', 'masi'))
)

SELECT
    stat_pooled.* EXCLUDE (pool_id, answer_id, pool_answers, sum_x, sum_xx),
    CASE
        WHEN n = pool_size THEN 0
        WHEN metric = 'nominal' THEN pool_size - n
        WHEN metric IN ('ordinal', 'interval') THEN pool_size * position * position - 2 * position * sum_x + sum_xx
        -- Subsets count a set's likeness to itself, and pairs do not.
        ELSE pool_size - coalesce(by_subsets.similarity, n) - coalesce(by_pairs.similarity, 0)
    END AS distance
FROM stat_pooled
LEFT JOIN stat_similarity_by_subsets('stat_members') AS by_subsets USING (answer_id)
LEFT JOIN stat_similarity_by_pairs('stat_members') AS by_pairs USING (answer_id)
