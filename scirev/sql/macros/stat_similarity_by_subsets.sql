-- Each small set's summed similarity to the small sets of its pool, from how often each subset occurs.
-- Two sets with s labels in common share C(s, k) subsets of k labels. So by Newton's forward formula, their
-- similarity is a sum over those subsets, each worth the k-th difference of stat_similarity at 0.
CREATE MACRO stat_similarity_by_subsets(members) AS TABLE
WITH stat_small_sets AS MATERIALIZED (
    SELECT pool_id, answer_id, n, size, list(label_hash) AS hashes
    FROM query_table(members)
    WHERE is_small
    GROUP BY pool_id, answer_id, n, size
),

differences AS (
    SELECT
        64 * k + 8 * a + b - 72 AS place,
        sum(factor * stat_similarity('jaccard', shared, a, b)) FILTER (k <= least(a, b)) AS jaccard,
        sum(factor * stat_similarity('masi', shared, a, b)) FILTER (k <= least(a, b)) AS masi
    FROM (
        SELECT *, (-1) ** (k - shared) * round(gamma(k + 1) / gamma(shared + 1) / gamma(k - shared + 1)) AS factor
        FROM (SELECT k, unnest(range(1, k + 1)) AS shared FROM range(1, 9) AS orders (k))
    ), range(1, 9) AS sizes (a), range(1, 9) AS other_sizes (b)
    GROUP BY place
),

-- Looked up by place, since the planner would take a third table for a reason to hold all the joined rows.
worths AS (SELECT list(jaccard ORDER BY place) AS jaccards, list(masi ORDER BY place) AS masis FROM differences)

SELECT
    answer_id,
    sum(occurrences * (SELECT jaccards FROM worths)[place]) AS jaccard,
    sum(occurrences * (SELECT masis FROM worths)[place]) AS masi
FROM (
    SELECT answer_id, occurrences, 64 * k + 8 * size + other_size - 72 AS place
    FROM stat_subsets('stat_small_sets')
    JOIN (
        SELECT pool_id, subset, size AS other_size, sum(n) AS occurrences
        FROM stat_subsets('stat_small_sets')
        GROUP BY pool_id, subset, size
    ) USING (pool_id, subset)
)
GROUP BY answer_id
