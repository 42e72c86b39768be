-- One row per annotator and label. Comparing on the same items keeps a hard batch from looking like a bias.
WITH rated AS MATERIALIZED (FROM stat_distinct_items('scored_annotations', true)),

item_labels AS MATERIALIZED (FROM stat_item_labels('rated') WHERE m > 1),

shared AS (
    SELECT dataset, question, annotator, sum(weight) AS n_items
    FROM rated
    SEMI JOIN item_labels USING (dataset, question, item_id)
    GROUP BY dataset, question, annotator
)

SELECT
    dataset,
    question,
    annotator,
    label,
    sum(weight * gave)::BIGINT AS n_ratings,
    n_ratings / n_items AS own_share,
    sum(weight * (k - gave) / (m - 1)) / n_items AS others_share,
    round(own_share - others_share, 12) AS bias
FROM (
    SELECT *, (answer = label OR own.label IS NOT NULL)::INT AS gave
    FROM rated
    JOIN item_labels USING (dataset, question, item_id)
    -- Splitting a large set again for each of its labels would fill the memory.
    LEFT JOIN (
        SELECT dataset, question, item_id, annotator, unnest(stat_labels(answer)) AS label
        FROM rated
        WHERE contains(answer, chr(31))
    ) AS own USING (dataset, question, item_id, annotator, label)
)
JOIN shared USING (dataset, question, annotator)
GROUP BY dataset, question, annotator, label, n_items
ORDER BY dataset, question, annotator, label
