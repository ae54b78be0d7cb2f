import pytest

from plangate.project.opening import open_project


@pytest.fixture
def cues(tmp_path):
    """The drafted cues by id, once it is clear that none is invalid and no two have one id."""

    def load(folder="plans"):
        found = open_project([tmp_path / folder]).cues
        assert [fault for cue in found for fault in cue.faults] == []
        assert len({cue.id.casefold() for cue in found}) == len(found)
        return {cue.id: cue for cue in found}

    return load
