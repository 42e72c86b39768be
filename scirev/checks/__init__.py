"""What must hold of the tables, as Great Expectations suites."""

from scirev.checks.dictionary import dictionary_rules
from scirev.checks.findings import TABLE_FINDINGS, VIEW_FINDINGS
from scirev.checks.leaks import LEAK_RULES
from scirev.checks.structure import EDIT_RULES, STRUCTURE_RULES
from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.tables import CORE_TABLES

TABLE_RULES = (
    *(rule for table in CORE_TABLES for rule in dictionary_rules(table)),
    *STRUCTURE_RULES,
    *TABLE_FINDINGS,
)
ENRICHED_RULES = (
    *(rule for table in ENRICHED_TABLES for rule in dictionary_rules(table)),
    *EDIT_RULES,
    *LEAK_RULES,
)
VIEW_RULES = VIEW_FINDINGS
RULES = (*TABLE_RULES, *ENRICHED_RULES, *VIEW_RULES)
