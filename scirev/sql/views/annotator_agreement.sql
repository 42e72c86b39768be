-- One row per annotator. Alpha without them comes from subtracting their part of each sum, in a single pass.
WITH rated AS MATERIALIZED (FROM stat_distinct_items('scored_annotations', true)),

scales AS MATERIALIZED (
    SELECT dataset, question, coalesce(
        max(metric) FILTER (metric IN ('masi', 'interval')), 'nominal'
    ) AS metric
    FROM stat_metrics('rated')
    GROUP BY dataset, question
),

cells AS MATERIALIZED (FROM stat_coincidences('rated', 'scales')),

items AS (SELECT dataset, question, item_id, sum(n * within) AS item_sum FROM cells GROUP BY ALL),

totals AS (
    SELECT
        dataset,
        question,
        n_ratings AS pairable,
        sum(weight * n * within / (m - 1)) AS observed_sum,
        sum(weight * n * across) AS expected_sum
    FROM cells
    GROUP BY dataset, question, n_ratings
),

own AS MATERIALIZED (
    FROM rated
    JOIN cells USING (dataset, question, item_id, weight, answer)
    JOIN items USING (dataset, question, item_id)
),

-- With an annotator go their own ratings, and those that they leave without a partner.
removed AS MATERIALIZED (
    SELECT
        dataset,
        question,
        metric,
        annotator AS pool,
        answer,
        metric = 'masi' AS has_sets,
        position AS number,
        NULL::DOUBLE AS midrank,
        across,
        sum(weight)::DOUBLE AS n
    FROM (
        SELECT dataset, question, metric, annotator, answer, position, across, weight FROM own WHERE m > 2
        UNION ALL
        SELECT dataset, question, cells.metric, annotator, cells.answer, cells.position, cells.across, cells.weight * cells.n
        FROM own
        JOIN cells USING (dataset, question, item_id)
        WHERE own.m = 2
    )
    GROUP BY ALL
),

expected_changes AS (
    SELECT
        dataset,
        question,
        pool AS annotator,
        sum(n) AS n_removed,
        sum(n * (stat_distance(metric, distances) - 2 * across)) AS expected_change
    FROM stat_distances('removed')
    GROUP BY dataset, question, pool
),

observed_changes AS (
    SELECT
        dataset,
        question,
        annotator,
        sum(weight) AS n_shared_items,
        sum(weight * (n - 1) / (m - 1)) / sum(weight) AS agreement_with_others,
        sum(weight * (CASE WHEN m > 2 THEN (item_sum - 2 * within) / (m - 2) ELSE 0 END - item_sum / (m - 1)))
            AS observed_change
    FROM own
    GROUP BY dataset, question, annotator
),

biases AS (
    SELECT dataset, question, annotator, first(label ORDER BY bias DESC, label) AS overused_label, max(bias) AS label_bias
    FROM annotator_labels
    WHERE bias > 0
    GROUP BY dataset, question, annotator
),

annotators AS (
    SELECT
        *,
        pairable - coalesce(n_removed, 0) AS n_left,
        expected_sum + coalesce(expected_change, 0) AS expected_left,
        -- What is left of a sum that cancels out is rounding error.
        CASE WHEN n_left > 0 AND expected_left > 1e-12 * expected_sum THEN stat_alpha(
            (observed_sum + coalesce(observed_change, 0)) / n_left, expected_left / (n_left * n_left), n_left
        ) END AS alpha_without
    FROM (
        SELECT dataset, question, annotator, sum(weight)::BIGINT AS n_ratings
        FROM rated
        WHERE annotator IS NOT NULL
        GROUP BY ALL
    )
    JOIN scales USING (dataset, question)
    LEFT JOIN totals USING (dataset, question)
    LEFT JOIN observed_changes USING (dataset, question, annotator)
    LEFT JOIN expected_changes USING (dataset, question, annotator)
    LEFT JOIN biases USING (dataset, question, annotator)
)

SELECT
    dataset,
    question,
    annotator,
    n_ratings,
    coalesce(n_shared_items, 0)::BIGINT AS n_shared_items,
    agreement_with_others,
    overused_label,
    CASE WHEN n_shared_items > 0 THEN coalesce(label_bias, 0) END AS label_bias,
    'alpha_' || metric AS coefficient,
    alpha_without,
    alpha_without - stat_alpha(observed_sum / pairable, expected_sum / (pairable * pairable), pairable) AS alpha_change,
    CASE
        WHEN alpha_without IS NOT NULL THEN NULL
        WHEN n_left > 0 THEN 'without this annotator, all ratings are the same'
        ELSE 'without this annotator, no item has two ratings'
    END AS undefined_reason
FROM annotators
ORDER BY dataset, question, alpha_change DESC NULLS LAST, annotator
