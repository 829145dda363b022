import pytest

from markovtext import read_texts


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(file, notes):
    """The lines of a file with this name and content that are not blank."""

    def lines(name, content, **options):
        return list(filter(None, read_texts(file(name, content), notify=notes.append, **options)))

    return lines
