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
    -- Splitting a large set again for each of its labels would be slow.
    SELECT *, contains(delimited, chr(31) || label || chr(31))::INT AS gave
    FROM (SELECT *, chr(31) || answer || chr(31) AS delimited FROM rated)
    JOIN item_labels USING (dataset, question, item_id)
)
JOIN shared USING (dataset, question, annotator)
GROUP BY dataset, question, annotator, label, n_items
ORDER BY dataset, question, annotator, label
