-- An instruction is taken from an annotator who gave the row's labels, if there is one.
WITH instructions AS (
    SELECT
        place,
        arg_min(
            struct_pack(instruction, is_model := annotator ILIKE 'model%'),
            (annotations.labels <> chosen.labels, slot, annotations.question)
        ) AS written
    FROM annotations
    JOIN chosen ON (annotations.dataset, item_id) = (chosen.dataset, revision_id)
    WHERE trim(instruction) <> '' AND NOT is_truncated AND NOT has_unusable(annotations.labels)
    GROUP BY place
)

SELECT
    place,
    revisions.dataset,
    revisions.revision_id,
    paper_id,
    text_before AS before,
    text_after AS after,
    written.instruction,
    CASE WHEN written.is_model THEN 'model' WHEN written IS NOT NULL THEN 'people' END AS instruction_by,
    question,
    labels,
    labels_by,
    is_revision,
    is_revision_by,
    score,
    agreement,
    is_truncated,
    chosen.licence,
    group_id,
    split
FROM revisions
JOIN (chosen LEFT JOIN instructions USING (place)) AS chosen ON revisions.rowid = place
