import pytest

from samework.domain.errors import InputError


@pytest.fixture
def saved(tmp_path):
    """Saves text, as UTF-8 with its line ends untouched, or bytes."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def refusal(saved):
    """The message with which a reader refuses a file."""

    def refuse(read, content, name="data.csv"):
        with pytest.raises(InputError) as caught:
            read(saved(content, name))
        return str(caught.value)

    return refuse
