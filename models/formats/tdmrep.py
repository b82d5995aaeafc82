"""/.well-known/tdmrep.json, of the W3C's TDM Reservation Protocol."""

import msgspec

from blogtrawl.models.formats.path_patterns import PathPatterns

TDMREP_PATH = "/.well-known/tdmrep.json"


class TdmRep:
    """The paths on which a host reserves text and data mining. Raises `ValueError` for what is no such file."""

    def __init__(self, text: str) -> None:
        try:
            parsed = msgspec.json.decode(text.lstrip("\ufeff").strip() or "[]", type=list[object] | dict[str, object])
        except (msgspec.DecodeError, RecursionError) as error:
            raise ValueError(str(error)) from None
        listed = parsed if isinstance(parsed, list) else [parsed]  # some sites leave out the brackets
        rules = [rule for rule in listed if isinstance(rule, dict) and isinstance(rule.get("location"), str)]
        if listed and not rules:
            raise ValueError("no rule has a location")
        self._patterns = PathPatterns([rule["location"].replace("\n", "") for rule in rules])
        self._reserves = [rule.get("tdm-reservation") in (1, "1") for rule in rules]

    def reserves(self, url: str) -> bool:
        """The first rule that matches decides."""
        numbers = [number for _, number in self._patterns.matching(url)] if self._reserves else []
        return bool(numbers) and self._reserves[min(numbers)]
