"""Prints docs/reference.md, from the manual pages of the programs on PATH and from the schema."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

Row = tuple[str, str]

DEFINITIONS: dict[str, Any] = json.loads((Path(__file__).parent.parent / "docs/pinctl.schema.json").read_text())[
    "$defs"
]
MANUALS: list[str] = ["pinctl manual", "pinctl-server manual", "pinctl-system manual", "pinctl-sign-ethereum --manual"]
ESCAPES: dict[str, str] = {"\\e": "\\", "\\-": "-", "\\(aq": "'", "\\(dq": '"', "\\(ti": "~", "\\&": ""}


def sections(manual: str) -> dict[str, tuple[str, list[Row]]]:
    """By each heading that has rows: its first sentence, and those."""
    roff = subprocess.run(manual.split(), capture_output=True, text=True, check=True).stdout
    text = re.sub("|".join(map(re.escape, ESCAPES)), lambda found: ESCAPES[found[0]], roff)
    result: dict[str, tuple[str, list[Row]]] = {}
    for title, body in re.findall(r"^\.S[HS] (.*)\n((?:(?!\.S[HS] ).*\n)*)", text, re.MULTILINE):
        rows = re.findall(r"^\.TP\n\.B (.*)\n(.*)", body, re.MULTILINE)
        if rows:
            summary = "" if body.startswith(".") else re.split(r"(?<=\.)\s", body)[0]
            result[manual.split()[0] if title == "OPTIONS" else title] = (summary, rows)
    return result


def table(heads: list[str], rows: list[list[str]]) -> None:
    print()
    for row in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |")


def name_of(usage: str) -> str:
    return re.split(r" [A-Z\[]", usage)[0]


def print_commands(commands: dict[str, tuple[str, list[Row]]]) -> None:
    """An option that commands share is explained at the first of them."""
    places: dict[Row, str] = {}
    for usage, (summary, rows) in commands.items():
        print(f"\n### {name_of(usage)}\n\n`{usage}` {summary}".rstrip())
        shared: dict[str, list[str]] = defaultdict(list)
        own: list[list[str]] = []
        for row in rows:
            if row in places:
                shared[places[row]].append(f"`{row[0].split()[0]}`")
            elif row[0].startswith("-"):
                places[row] = name_of(usage)
                own.append([f"`{row[0]}`", row[1]])
        if own:
            table(["Option", "Meaning"], own)
        if shared:
            links = (f"[{', '.join(names)}](#{place.replace(' ', '-')})" for place, names in shared.items())
            print(f"\nIt {'also ' if own else ''}takes {', '.join(links)}.")


def describe(field: dict[str, Any]) -> str:
    """Its meaning, its values, and the fields inside it."""
    shape = field.get("items", field)
    shape = DEFINITIONS[shape["$ref"].split("/")[-1]] if "$ref" in shape and "fields" not in shape["$ref"] else shape
    parts = [field.get("description", "").rstrip(".")]
    # The results have a table of their own.
    if "ok" not in shape.get("enum", ["ok"]):
        parts.append(", ".join(f"`{value}`" for value in shape["enum"] if value))
    if "properties" in shape:
        parts.append(("Each has " if "items" in field else "It has ") + listed(shape["properties"]))
    return ". ".join(part for part in parts if part)


def listed(fields: dict[str, Any]) -> str:
    return ", ".join(
        f"`{name}`" + (f" ({text})" if (text := describe(field)) else "") for name, field in fields.items()
    )


def print_fields() -> None:
    groups: dict[str, dict[str, Any]] = defaultdict(dict)
    for part in ["fields", "server", "signer"]:
        for name, field in DEFINITIONS[part]["properties"].items():
            groups[field["title"]][name] = field
    rows: list[list[str]] = []
    for title, fields in groups.items():
        if bare := [f"`{name}`" for name, field in fields.items() if not describe(field)]:
            rows.append([title, ", ".join(bare), ""])
        rows += [[title, f"`{name}`", describe(field)] for name, field in fields.items() if describe(field)]
    table(
        ["From", "Field", "Value"],
        [[row[0] * (i == 0 or rows[i - 1][0] != row[0]), *row[1:]] for i, row in enumerate(rows)],
    )


def main() -> None:
    manuals = [sections(manual) for manual in MANUALS]
    print("# Reference\n\n<!-- Scripts/pin-interface.sh writes this page. -->")
    print("`pinctl help COMMAND` and `man pinctl` have the same options, with examples.\n\n## Commands")
    print_commands({title: part for parts in manuals for title, part in parts.items() if not title.isupper()})
    for title, head in [("EXIT STATUS", "Code and `result`"), ("ENVIRONMENT", "Variable")]:
        print(f"\n## {title.capitalize()}")
        table([head, "Meaning"], [[f"`{name}`", text] for name, text in manuals[0][title][1]])
    print("\n## Exit status of the Ethereum signer")
    table(["Code", "Meaning"], [[f"`{name}`", text] for name, text in manuals[-1]["EXIT STATUS"][1]])
    print("\n## Reasons")
    table(
        ["`reason`", "Meaning"],
        [[f"`{each['const']}`", each.get("description", "")] for each in DEFINITIONS["reason"]["oneOf"]],
    )
    print(
        "\n## JSON fields\n\nTimes are ISO 8601, in UTC. Amounts are decimal strings in the smallest unit, and a signer's limits in whole coins. What is unknown is null."
    )
    print_fields()


if __name__ == "__main__":
    main()
