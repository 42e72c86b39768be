"""The labelling config of a campaign."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from scirev.agreement.labelling.campaigns import Campaign
from scirev.schema import task_keys


def labelling_config(campaign: Campaign) -> str:
    view = Element("View")
    SubElement(view, "HyperText", name="texts", value="$html", inline="true")
    if campaign.shows_answers:
        SubElement(view, "Header", value="The annotators said", size="5")
        SubElement(view, "Text", name="votes", value="$answers")
    SubElement(view, "Header", value=_literal(campaign.prompt), size="4")
    choice = "single-radio" if campaign.takes_one_label else "multiple"
    choices = SubElement(
        view, "Choices", name=task_keys.ANSWER, toName="texts", choice=choice, required="true"
    )
    for label in campaign.labels:
        # The alias, where there is one, is what the export holds.
        SubElement(choices, "Choice", {"alias": label} if "$" in label else {}, value=_literal(label))
    if campaign.asks_for_instruction:
        hint = "An instruction that would lead a writer to this revision (optional)"
        SubElement(
            view, "TextArea", name=task_keys.INSTRUCTION, toName="texts", placeholder=hint, maxSubmissions="1"
        )
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def _literal(text: str) -> str:
    """Label Studio reads `$name` as a key of the task's data, and has no escape for it."""
    return text.replace("$", "＄")
