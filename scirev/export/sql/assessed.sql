CREATE TEMP MACRO has_unusable(labels) AS
    list_contains(list_transform(labels, lambda label: lower(trim(label))), 'unusable');

-- One row per revision, with all that decides whether a default export keeps it. The texts are not read.
CREATE TEMP VIEW assessed AS
WITH raters AS (
    SELECT
        dataset,
        regexp_replace(question, ':adjudicated$', '') AS question,
        item_id,
        ends_with(question, ':adjudicated') AS is_adjudicated,
        CASE count(*) FILTER (annotator ILIKE 'model%')
            WHEN 0 THEN 'people' WHEN count(*) THEN 'model' ELSE 'people and model'
        END AS given_by
    FROM annotations
    GROUP BY dataset, annotations.question, item_id
),

answers AS MATERIALIZED (
    SELECT
        dataset,
        question,
        item_id AS revision_id,
        coalesce(labels, list_sort(list_distinct(flatten(tied_answers)))) AS labels,
        is_tie,
        given_by
    FROM consensus
    JOIN raters USING (dataset, question, item_id, is_adjudicated)
),

-- The one question of each dataset whose answers become `labels`.
asked AS (
    SELECT dataset, arg_min(question, (question <> 'intention', question <> 'label', question)) AS question
    FROM answers
    WHERE coalesce(question = {question}, question <> 'is_revision')
    GROUP BY dataset
),

votes AS (
    SELECT *, CASE WHEN NOT is_tie THEN labels = ['revision'] END AS voted_revision
    FROM answers
    WHERE question = 'is_revision' AND list_has_all(['revision', 'not_revision'], labels)
),

-- The classifier often hedges with Unusable as a second label, which says nothing of the intention.
predicted AS (
    SELECT
        dataset,
        revision_id,
        p_unusable >= 0.5 OR labels = ['Unusable'] AS is_predicted_unusable,
        CASE WHEN is_predicted_unusable OR NOT list_contains(labels, 'Unusable') THEN labels
            ELSE list_filter(labels, lambda label: label <> 'Unusable')
        END AS predicted_labels
    FROM predicted_intentions
),

unusable AS (
    SELECT DISTINCT dataset, revision_id FROM answers WHERE has_unusable(labels)
)

SELECT
    revisions.rowid AS place,
    revisions.*,
    splits.* EXCLUDE (dataset, revision_id),
    candidates.revision_id IS NOT NULL AS is_candidate,
    is_unchanged,
    labelled.labels IS NULL AND predicted_labels IS NOT NULL
        AND coalesce({question}, 'intention') = 'intention' AS is_predicted,
    CASE WHEN is_predicted THEN 'intention' ELSE labelled.question END AS question,
    CASE WHEN is_predicted THEN predicted_labels ELSE labelled.labels END AS labels,
    CASE WHEN is_predicted THEN 'model' ELSE labelled.given_by END AS labels_by,
    unusable.revision_id IS NOT NULL AS is_unusable,
    is_predicted AND is_predicted_unusable AS is_predicted_unusable,
    voted_revision,
    coalesce(voted_revision, detections.is_revision) AS is_revision,
    CASE
        WHEN voted_revision IS NOT NULL THEN votes.given_by
        WHEN detections.is_revision IS NOT NULL THEN 'model'
    END AS is_revision_by,
    score,
    similarity,
    labelled.question AS answered_question,
    votes.question AS voted_question
FROM revisions
JOIN splits USING (dataset, revision_id)
LEFT JOIN candidates USING (dataset, revision_id)
LEFT JOIN detections USING (dataset, revision_id)
LEFT JOIN (FROM mined_passages WHERE is_unchanged) USING (dataset, revision_id)
LEFT JOIN predicted USING (dataset, revision_id)
LEFT JOIN (FROM answers SEMI JOIN asked USING (dataset, question)) AS labelled USING (dataset, revision_id)
LEFT JOIN votes USING (dataset, revision_id)
LEFT JOIN unusable USING (dataset, revision_id)
