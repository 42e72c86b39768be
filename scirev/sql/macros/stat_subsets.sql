-- One row per answer (pool_id, answer_id, n, size, hashes) and subset of k of its up to 8 labels.
CREATE MACRO stat_subsets(answers) AS TABLE
SELECT pool_id, answer_id, n, size, len(places) AS k, list_sum(list_select(hashes, places)) AS subset
FROM query_table(answers)
JOIN (
    SELECT size, list(place) AS places
    FROM range(1, 9) AS sizes (size), range(1, 256) AS choices (bits), range(1, 9) AS every (place)
    WHERE bits < (1 << size) AND (bits >> (place - 1)) % 2 = 1
    GROUP BY size, bits
) USING (size)
