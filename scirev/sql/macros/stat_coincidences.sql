-- One row per metric and answer to an item that has m >= 2 ratings: how often it was given (n), and its summed
-- distance to the item's ratings (within) and to all n_ratings of the question (across).
CREATE MACRO stat_coincidences(rated, metrics) AS TABLE
WITH stat_cells AS MATERIALIZED (
    SELECT dataset, question, item_id, weight, answer, count(*) AS n
    FROM query_table(rated)
    SEMI JOIN (
        SELECT dataset, question, item_id FROM query_table(rated) GROUP BY ALL HAVING count(*) > 1
    ) USING (dataset, question, item_id)
    GROUP BY dataset, question, item_id, weight, answer
),

-- Krippendorff's ordinal distance is the interval distance between mid-ranks.
stat_totals AS MATERIALIZED (
    SELECT
        dataset,
        question,
        '' AS pool,
        answer,
        n,
        has_sets,
        spelt - min(spelt) OVER scale AS number,
        sum(n) OVER (scale ORDER BY spelt) - sum(n) OVER equals / 2 AS midrank
    FROM (
        SELECT dataset, question, answer, stat_number(answer) AS spelt, sum(weight * n)::DOUBLE AS n
        FROM stat_cells
        GROUP BY dataset, question, answer
    )
    JOIN (
        SELECT dataset, question, bool_or(metric IN ('jaccard', 'masi')) AS has_sets
        FROM query_table(metrics)
        GROUP BY dataset, question
    ) USING (dataset, question)
    WINDOW
        scale AS (PARTITION BY dataset, question),
        equals AS (PARTITION BY dataset, question, spelt)
),

stat_by_item AS MATERIALIZED (
    SELECT
        dataset,
        question,
        item_id AS pool,
        weight,
        answer,
        has_sets,
        number,
        midrank,
        stat_cells.n,
        totals.distances AS to_all,
        totals.pool_size AS n_ratings
    FROM stat_cells
    JOIN stat_distances('stat_totals') AS totals USING (dataset, question, answer)
)

SELECT
    dataset,
    question,
    metric,
    pool AS item_id,
    weight,
    answer,
    CASE metric WHEN 'interval' THEN number WHEN 'ordinal' THEN midrank END AS position,
    n,
    pool_size AS m,
    n_ratings,
    stat_distance(metric, distances) AS within,
    stat_distance(metric, to_all) AS across
FROM stat_distances('stat_by_item')
JOIN query_table(metrics) USING (dataset, question)
