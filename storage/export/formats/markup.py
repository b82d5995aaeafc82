"""Text as XML spells it."""

from collections.abc import Mapping
from html import escape

from blogtrawl.storage.export.formats.lines import without_controls

XML_START = '<?xml version="1.0" encoding="UTF-8"?>\n'

_ON_ONE_LINE = dict.fromkeys(map(ord, "\t\n\u2028\u2029\ufffe\uffff"), " ")


def escaped(value: object) -> str:
    """One line, for an element's content or an attribute in double quotes. Truth values are spelled as in JSON."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    text = text if text.isprintable() else without_controls(text).translate(_ON_ONE_LINE)
    return escape(text, quote=False).replace('"', "&quot;")


def attributes(values: Mapping[str, object]) -> str:
    """Those that are not None, each after a space."""
    return "".join(f' {name}="{escaped(value)}"' for name, value in values.items() if value is not None)


def element(name: str, text: object, **values: object) -> str:
    """Nothing if the text is None."""
    return "" if text is None else f"<{name}{attributes(values)}>{escaped(text)}</{name}>"
