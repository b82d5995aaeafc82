"""Rules of the code's order that import-linter cannot hold."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SQL = re.compile(
    r"\b(?:SELECT .*FROM|SELECT \w+\(|INSERT (?:OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|WHERE|PRAGMA)\b", re.S
)
STATEMENTS = {"execute", "executemany", "executescript"}


def nodes_of(*folders):
    for folder in folders:
        for file in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text("utf-8"))):
                yield str(file.relative_to(ROOT)), node


def is_sql(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return bool(SQL.search(node.value))
    return isinstance(node, ast.Attribute) and node.attr in STATEMENTS


def test_only_storage_holds_sql():
    assert {file for file, node in nodes_of("api", "crawler", "models") if is_sql(node)} == set()
    assert any(is_sql(node) for _, node in nodes_of("storage"))


def test_no_class_name_is_used_twice():
    nodes = nodes_of("api", "crawler", "models", "storage")
    names = Counter(node.name for _, node in nodes if isinstance(node, ast.ClassDef))

    assert [name for name, count in names.items() if count > 1] == []
