"""A file of the story's nodes, in story order."""

import re
from pathlib import Path

from plangate.errors import UnreadableError
from plangate.files import MIB, read_text
from plangate.plan.document import NotYamlError, normalised, parse


def read_canon(file: Path) -> tuple[str, ...]:
    """A YAML or JSON list or, in any other file, one node a line. `#` starts a remark."""
    text = normalised(read_text(file, MIB))
    if file.suffix.lower() not in (".yaml", ".yml", ".json"):
        nodes = [re.sub(r"^\s*([-*]|\d+[.)])\s+|(^|\s)#.*", "", line) for line in text.split("\n")]
    else:
        try:
            nodes, _ = parse(text)
        except NotYamlError as error:
            raise UnreadableError(f"line {error.fault.span.line}: {error.fault.message}") from None
        if isinstance(nodes, dict) and len(nodes) == 1:
            [nodes] = nodes.values()
        if not isinstance(nodes, list) or not all(isinstance(node, str) for node in nodes):
            raise UnreadableError("it must be one list of names, as in `- act1.arrival`")
    return tuple(dict.fromkeys(node.strip() for node in nodes if node.strip()))
