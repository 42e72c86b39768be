"""Model-written records in the corpora's formats, and ways to save them."""

import json
import random
import string

WIDTH = 320


def slot(labels, annotator="annotator_01", instruction=""):
    return {"annotation": labels, "instruction": instruction, "annotator": annotator}


def pararev(index=0, before="The old text.", after="The new text.", **fields):
    return {"id_paragraph": f"src.tgt.{index:02d}", "parag_1": before, "parag_2": after, **fields}


def sentences(*texts):
    return [{"text": text} for text in texts]


def ballot(annotator, *votes):
    result = ["Réécriture" if vote else "Différent" for vote in votes]
    return {"id": 80_000_000, "completed_by": {"id": annotator}, "result": result}


def earlyscirev(paragraph="The final paragraph.", comments=("A draft.",), **fields):
    return {**fields, "final_parag": paragraph, "candidate_comments": list(comments)}


def long_text(topic, words=100):
    return " ".join(f"{topic}{number}" for number in range(words)) + "."


def gibberish(seed, words=30):
    """Shares no phrase with the text of another seed."""
    rng = random.Random(str(seed))
    return " ".join("".join(rng.choices(string.ascii_lowercase, k=6)) for _ in range(words)) + "."


def jsonl(path, *records):
    lines = (
        record if isinstance(record, str) else json.dumps(record, ensure_ascii=False) for record in records
    )
    return write(path, "".join(f"{line}\n" for line in lines))


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def ratings_csv(*rows):
    return "".join(f"{row}\n" for row in ("item,annotator,label", *rows))


def viewer_page(*records):
    """The text that copying the dataset viewer gives for these records."""
    kinds = {dict: "dict", list: "list", str: "string", int: "int64", float: "float64"}
    types = {
        key: kinds[type(value)] for record in records for key, value in record.items() if value is not None
    }
    names = list(records[0])
    header = " | ".join(f"{name} {types.get(name, 'dict')}" for name in names)
    rows = (" | ".join(_viewer_cell(record[name]) for name in names) for record in records)
    return f"{header} |\n|{'---|' * len(names)}\n" + "".join(f"{row} |\n" for row in rows)


def _viewer_cell(value):
    text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    shown = text if len(text) <= WIDTH else f"{text[:WIDTH]}..."
    return "\n".join(line.lstrip(" ") for line in shown.split("\n"))


def result(control, kind="choices", **value):
    return {"from_name": control, "to_name": "t", "type": kind, "value": value}


def annotation(number, user, *results, **fields):
    return {"id": number, "completed_by": user, "result": list(results), **fields}


def task(number, *annotations, **data):
    """Of a Label Studio export."""
    return {"id": number, "data": data, "annotations": list(annotations)}


def rated(*annotators, items=range(8), labels="xy"):
    """A file in which all annotators give each item the same label."""
    return ratings_csv(
        *(f"{item},{who},{labels[item % len(labels)]}" for item in items for who in annotators)
    )


def pairs_csv(topic, ids=range(8)):
    rows = (f"{number},{gibberish((topic, number))},{gibberish((number, topic))}\n" for number in ids)
    return "".join(["id,before,after\n", *rows])
