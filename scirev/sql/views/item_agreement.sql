-- One row per item and question.
WITH rated AS MATERIALIZED (FROM stat_answers('scored_annotations')),

scales AS MATERIALIZED (
    SELECT dataset, question, bool_or(metric = 'masi') AS has_sets, bool_or(metric = 'interval') AS has_numbers
    FROM stat_metrics('rated')
    GROUP BY dataset, question
),

numbers AS MATERIALIZED (
    SELECT
        dataset,
        question,
        answer,
        stat_number(answer) - min(stat_number(answer)) OVER (PARTITION BY dataset, question) AS number
    FROM (SELECT DISTINCT dataset, question, answer FROM rated)
    SEMI JOIN (FROM scales WHERE has_numbers) USING (dataset, question)
),

cells AS MATERIALIZED (
    SELECT *, NULL::DOUBLE AS midrank
    FROM (SELECT dataset, question, item_id AS pool, answer, count(*) AS n FROM rated GROUP BY ALL)
    JOIN scales USING (dataset, question)
    LEFT JOIN numbers USING (dataset, question, answer)
),

items AS (
    SELECT
        dataset,
        question,
        pool AS item_id,
        sum(n)::BIGINT AS n_ratings,
        count(*) AS n_answers,
        sum(n * distances['nominal'] / n_pairs) AS nominal,
        sum(n * distances['jaccard'] / n_pairs) FILTER (has_sets) AS jaccard,
        sum(n * distances['masi'] / n_pairs) FILTER (has_sets) AS masi,
        sum(n * distances['interval'] / n_pairs) FILTER (has_numbers) AS squared
    FROM (SELECT *, nullif(pool_size * (pool_size - 1), 0) AS n_pairs FROM stat_distances('cells'))
    GROUP BY dataset, question, pool
),

ranges AS (SELECT dataset, question, nullif(max(number), 0) AS width FROM numbers GROUP BY dataset, question)

SELECT
    dataset,
    question,
    item_id,
    n_ratings,
    n_answers,
    -- Rounded so that items that are rated alike compare as equal.
    round(1 - nominal, 12) AS percent_agreement,
    round(1 - coalesce(jaccard, nominal), 12) AS jaccard_agreement,
    round(1 - coalesce(masi, nominal), 12) AS masi_agreement,
    round(coalesce(squared / (width * width), masi, nominal), 12) AS disagreement,
    CASE WHEN n_ratings > 1 THEN n_answers = 1 END AS is_unanimous
FROM items
LEFT JOIN ranges USING (dataset, question)
