"""The commands in `samework --help`, under what they are for."""

from typing import Any

from typer.core import TyperGroup

SECTIONS = {
    "Start": "demo serve",
    "Bring data": "check add data import erase",
    "Run audits": "estimate run list pause resume retry cancel analyse clone delete",
    "Ask more of a finished audit": "reanalyse self-check compare",
    "Publish": "export share shares report bundle verify",
    "Set up": "endpoints prices users worker migrate doctor",
}
_WHOLE_SENTENCE = 200


class InSections(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in SECTIONS.items():
            helps = {name: self.commands[name].get_short_help_str(_WHOLE_SENTENCE) for name in names.split()}
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), help) for name, help in helps.items()])
