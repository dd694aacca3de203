import pytest

from samework import api
from samework.store.database import check_broker_url


def test_no_part_of_a_password_with_a_symbol_in_it_is_quoted(monkeypatch):
    monkeypatch.setenv("SAMEWORK_DATABASE_URL", "postgresql://sw:Tr0@ub4dor@127.0.0.1/samework")
    with pytest.raises(api.InputError, match="percent-encode") as database:
        api.list_audits()
    with pytest.raises(api.InputError, match="percent-encode") as broker:
        check_broker_url("redis://:ub4dor/x@127.0.0.1:6379/0")
    assert "ub4dor" not in f"{database.value} {broker.value}"
