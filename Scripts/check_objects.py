"""Holds the JSON objects that the tests saw, one to a line, to docs/pinctl.schema.json."""

import json
import sys
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator  # type: ignore[import-untyped]
from jsonschema.exceptions import best_match  # type: ignore[import-untyped]

SCHEMA: Path = Path(__file__).parent.parent / "docs/pinctl.schema.json"


def closed(part: dict[str, Any]) -> dict[str, Any]:
    """The shipped schema lets later releases add fields. This release has none beyond it."""
    if "properties" in part and "type" in part:
        part["additionalProperties"] = False
    return part


def main(path: str) -> int:
    schema = json.loads(SCHEMA.read_text(), object_hook=closed)
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    lines = set(Path(path).read_text().removesuffix("\n").split("\n"))
    faults: dict[str, str] = {}
    for line in lines:
        if error := best_match(validator.iter_errors(json.loads(line))):
            faults[f"{error.json_path}: {error.message[:200]}"] = line[:300]
    for fault, line in faults.items():
        print(f"{fault}\n  in {line}")
    print(f"{len(lines)} JSON objects, {len(faults)} faults against the schema")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
