"""How pages and feeds invite their reader to the rest of a post."""

import re
from pathlib import Path

_PHRASES = Path(__file__).with_name("read_more.txt").read_text(encoding="utf-8").splitlines()

# A pattern for any of the phrases, in lower case.
READ_MORE = rf"(?:{'|'.join(map(re.escape, _PHRASES))})(?![a-z])"
