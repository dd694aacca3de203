"""The exported tables of a comparison. Their names and columns are public."""

from samework.audits.tables import Table, table_of
from samework.domain.errors import NotFoundError, SameworkError, suggest
from samework.domain.follow_ups import AgreementChange, GapChange
from samework.store.comparison import ComparisonReport

COMPARISON_TABLES: dict[str, type] = {"gap_changes": GapChange, "agreement_changes": AgreementChange}


def comparison_table(comparison: ComparisonReport, name: str) -> Table:
    if name not in COMPARISON_TABLES:
        raise NotFoundError(f"A comparison has no table “{name}”; {suggest(name, COMPARISON_TABLES)}")
    if (asked := comparison.asked).analysis_id is None:
        why = f"failed. {asked.failure}" if asked.failure else "is still being made; ask again in a moment."
        raise SameworkError(f"The comparison {why}")
    return table_of(name, comparison.rows(COMPARISON_TABLES[name]))
