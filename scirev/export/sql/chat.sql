-- Without an annotator's instruction, the labels give one. These sentences are model-written.
WITH instructed AS (
    SELECT
        *,
        CASE WHEN question = 'intention' THEN array_to_string(list_transform(labels, lambda label: CASE label
            WHEN 'Rewriting_light' THEN 'Polish the wording of this text.'
            WHEN 'Rewriting_medium' THEN 'Rephrase the sentences of this text, and keep its meaning.'
            WHEN 'Rewriting_heavy' THEN 'Restructure and rewrite this text, and keep its meaning.'
            WHEN 'Concision' THEN 'Make this text more concise.'
            WHEN 'Development' THEN 'Explain the ideas of this text in more detail.'
            WHEN 'Content_addition' THEN 'Add what is missing from this text.'
            WHEN 'Content_substitution' THEN 'Replace the content of this text that no longer holds.'
            WHEN 'Content_deletion' THEN 'Remove the content that this text does not need.'
        END), ' ') END AS templated,
        coalesce(instruction, nullif(templated, ''), 'Revise this text from a scientific paper.') AS prompt
    FROM ({pairs})
)

SELECT
    [
        struct_pack(role := 'user', content := concat(prompt, chr(10), chr(10), before)),
        struct_pack(role := 'assistant', content := coalesce(after, ''))
    ] AS messages,
    * EXCLUDE (before, after, instruction, templated, prompt)
    REPLACE (coalesce(instruction_by, 'template') AS instruction_by)
    -- TRL takes a column named labels for token ids.
    RENAME (labels AS revision_labels)
FROM instructed
