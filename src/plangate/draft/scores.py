"""One draft for each score in a folder, and for each tune of an ABC book."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from plangate.draft.names import slug
from plangate.draft.types import Draft, Problem
from plangate.files import absolute, shown
from plangate.melody.score import read_tunes


def cue_ids(files: Sequence[Path]) -> dict[Path, str]:
    """Each file's name, with its folders or its ending where two names are alike."""
    alike = defaultdict(list)
    for file in files:
        alike[_id(file.stem)].append(file)
    ids = {}
    for name, group in alike.items():
        folders = {file: absolute(file).parent.parts for file in group}
        shared = sum(len(set(level)) == 1 for level in zip(*folders.values(), strict=False))
        for file in group:
            ending = file.suffix if sum(folders[other] == folders[file] for other in group) > 1 else ""
            ids[file] = _id(" ".join([*folders[file][shared:], name, ending]))
    return ids


def drafts(file: Path, cue_id: str) -> Iterator[Draft | Problem]:
    tunes = read_tunes(file)
    uses = Counter(tune.number for tune in tunes)
    for number, title, score, error in tunes:
        origin = shown(file) if number is None else f"{shown(file)}, tune {number}"
        if score is None:
            yield Problem(origin, f"the score can't be read: {error}")
        elif uses[number] > 1:
            yield Problem(origin, f"{uses[number]} tunes are X:{number}; number them apart")
        elif number is None:
            yield Draft(origin, cue_id, {}, file, score.melody, chosen_id=False)
        else:
            remarks = [f"Title: {title}"] if title else []
            yield Draft(
                origin, f"{cue_id}_{number}", {"tune": str(number)}, file, score.melody, remarks, False
            )


def _id(name: str) -> str:
    return slug(name).upper() or "CUE"
