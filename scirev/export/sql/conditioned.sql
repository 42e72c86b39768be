-- What --where sees: the columns of `revisions`, and those of an export.
SELECT
    place, revisions.* EXCLUDE (licence), revisions.text_before AS before, revisions.text_after AS after,
    question, labels, labels_by, is_revision, is_revision_by, score, similarity, agreement,
    described.licence, group_id
FROM revisions JOIN described ON revisions.rowid = place
