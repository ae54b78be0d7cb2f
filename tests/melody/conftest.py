import pytest

from plangate.melody.notes import note_name
from plangate.melody.score import read_score


@pytest.fixture
def read(tmp_path, write):
    """Reads text or bytes as a score with this ending."""

    def run(suffix, content, **narrowing):
        write({f"cue{suffix}": content})
        return read_score(tmp_path / f"cue{suffix}", **narrowing)

    return run


@pytest.fixture
def names(read):
    """The same, as the melody's note names."""
    return lambda *score, **narrowing: " ".join(map(note_name, read(*score, **narrowing).melody.pitches))
