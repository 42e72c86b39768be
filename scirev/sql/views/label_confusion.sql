-- One row per two labels. In sets, a label that both annotators gave is not confused with anything.
WITH answers AS MATERIALIZED (
    SELECT dataset, question, item_id, weight, answer, stat_labels(answer) AS labels, count(*) AS n
    FROM stat_distinct_items('scored_annotations', false)
    GROUP BY dataset, question, item_id, weight, answer
),

disagreements AS (
    SELECT
        dataset,
        question,
        item_id,
        a.weight,
        a.n * b.n AS n,
        list_filter(b.labels, lambda label: NOT list_contains(a.labels, label)) AS labels_b,
        unnest(list_filter(a.labels, lambda label: NOT list_contains(b.labels, label))) AS label_a
    FROM answers AS a
    JOIN answers AS b USING (dataset, question, item_id)
    WHERE a.answer <> b.answer
),

by_item AS (
    SELECT dataset, question, weight, label_a, label_b, sum(n) AS n
    FROM (SELECT *, unnest(labels_b) AS label_b FROM disagreements)
    WHERE label_a < label_b
    GROUP BY dataset, question, item_id, weight, label_a, label_b
)

SELECT
    dataset,
    question,
    label_a,
    label_b,
    sum(weight * n)::BIGINT AS n_pairs,
    sum(weight)::BIGINT AS n_items,
    n_pairs / sum(sum(weight * n)) OVER (PARTITION BY dataset, question) AS share
FROM by_item
GROUP BY dataset, question, label_a, label_b
ORDER BY dataset, question, n_pairs DESC, label_a, label_b
