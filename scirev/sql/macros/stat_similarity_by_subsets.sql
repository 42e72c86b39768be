-- Each small set's summed similarity to the small sets of its pool, from how often each subset occurs.
-- Two sets with s labels in common share C(s, k) subsets of k labels. So by Newton's forward formula, their
-- similarity is a sum over those subsets, each worth the k-th difference of stat_similarity at 0.
CREATE MACRO stat_similarity_by_subsets(members) AS TABLE
WITH stat_small_sets AS MATERIALIZED (
    SELECT pool_id, answer_id, metric, n, size, list(label_hash) AS hashes
    FROM query_table(members)
    WHERE is_small
    GROUP BY pool_id, answer_id, metric, n, size
),

differences AS (
    SELECT
        metric,
        size,
        other_size,
        k,
        sum(
            (-1) ** (k - shared) * round(gamma(k + 1) / gamma(shared + 1) / gamma(abs(k - shared) + 1))
            * stat_similarity(metric, shared, size, other_size)
        ) AS worth
    FROM
        (SELECT DISTINCT metric, size, unnest(range(1, size + 1)) AS k FROM stat_small_sets),
        range(1, 9) AS sizes (other_size),
        range(1, 9) AS overlaps_of (shared)
    WHERE shared <= k AND k <= other_size
    GROUP BY metric, size, other_size, k
)

SELECT answer_id, sum(occurrences * worth) AS similarity
FROM stat_subsets('stat_small_sets')
JOIN (
    SELECT pool_id, subset, size AS other_size, sum(n) AS occurrences
    FROM stat_subsets('stat_small_sets')
    GROUP BY pool_id, subset, size
) USING (pool_id, subset)
JOIN differences USING (metric, size, other_size, k)
GROUP BY answer_id
