-- One row per revision, with all that a filter or the card can ask about.
CREATE TEMP VIEW described AS
WITH origins AS (
    SELECT source_id, format, regexp_matches(path, '(^|/)scirev/sample/') AS is_sample FROM sources
),

agreed AS MATERIALIZED (
    SELECT dataset, question, item_id AS revision_id, round(1 - disagreement, 6) AS value FROM item_agreement
)

SELECT
    assessed.* EXCLUDE (licence),
    format,
    is_sample OR coalesce(contains(extra, '"note":"model-written'), false) AS is_model_written,
    coalesce(on_labels, on_votes) AS agreement,
    CASE
        WHEN assessed.licence IS NOT NULL THEN licence_id(assessed.licence)
        WHEN format = 'pararev' AND NOT is_model_written THEN 'cc-by-nc-sa-4.0'
        ELSE 'unknown'
    END AS licence
FROM assessed
JOIN origins USING (source_id)
LEFT JOIN (
    SELECT dataset, revision_id, question AS answered_question, value AS on_labels FROM agreed
) USING (dataset, revision_id, answered_question)
LEFT JOIN (
    SELECT dataset, revision_id, question AS voted_question, value AS on_votes FROM agreed
) USING (dataset, revision_id, voted_question)
