-- One row per revision, with the reason to leave it out, if there is one.
CREATE TEMP TABLE judged AS
SELECT
    place, dataset, revision_id, {further}
    hash(before_digest, after_digest) AS pair_hash, before_digest, after_digest,
    question, labels, labels_by, is_revision, is_revision_by, score,
    {reason} AS reason
FROM {rows};

CREATE TEMP VIEW chosen AS FROM judged WHERE reason IS NULL
