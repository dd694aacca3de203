"""The tags with which models set their thinking apart inside a reply."""

import re

_NAME = r"(?:seed:)?(?:think|thinking|thought)"
_OPENS = rf"<{_NAME}>|\[think\]|◁think▷|<\|channel\|>analysis"
_CLOSES = rf"</{_NAME}>|\[/think\]|◁/think▷|<\|channel\|>final<\|message\|>"

THINKING_TAG = re.compile(f"(?P<opens>{_OPENS})|{_CLOSES}", re.IGNORECASE)
THINKING_LEFT_OPEN = re.compile(rf"(?:{_OPENS})\s*\Z", re.IGNORECASE)
