"""Validates files against a JSON Schema.

usage: check_schemas.py SCHEMA FILE...
"""

import json
import sys
from pathlib import Path

import jsonschema


def main(schema: str, *files: str) -> int:
    validator = jsonschema.Draft7Validator(json.loads(Path(schema).read_text()))
    validator.check_schema(validator.schema)
    if validator.is_valid({}):
        sys.exit(f"{schema} accepts anything")
    for file in files:
        for error in validator.iter_errors(json.loads(Path(file).read_text())):
            sys.exit(f"{file}: {list(error.absolute_path)}: {error.message[:300]}")
    print(f"{len(files)} files fit {schema}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
