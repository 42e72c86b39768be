"""The names by which a Label Studio project from scirev finds its way back."""

DATASET, QUESTION, ITEM_ID = ADDRESS = ("scirev_dataset", "scirev_question", "scirev_item_id")

# The controls.
ANSWER = "answer"
INSTRUCTION = "instruction"
