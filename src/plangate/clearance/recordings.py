"""Each render against the catalogue: slices of its recordings, and its melodies played again."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from plangate import audio
from plangate.audio.replays import Reference, Replay, find_replays, recorded_reference
from plangate.audio.salience import Recording, hear
from plangate.audio.samples import find_samples
from plangate.audio.samples.found import Sample
from plangate.clearance.borrowing import Borrowing
from plangate.clearance.catalogue import Catalogue, Source, Unread
from plangate.clearance.tunes import tunes_in
from plangate.errors import UnreadableError
from plangate.files import shown
from plangate.plan.cue import Cue, describe
from plangate.progress import Progress
from plangate.source import Location
from plangate.wording import interval, times


class Recordings:
    """The catalogue, as a render is searched for it."""

    def __init__(self, catalogue: Catalogue, notices: list[str], progress: Progress) -> None:
        self._notices, self._progress = notices, progress
        self._files: list[Path] = []
        self._tunes = [
            (tune.source, Reference("", tune.melody, tune.tempo)) for tune in tunes_in(catalogue, progress)
        ]
        files = catalogue.files(audio.SUFFIXES)
        for done, file in enumerate(files):
            progress("Listening to the catalogue", done, len(files))
            try:
                recording, condition = hear(file)
            except UnreadableError as error:
                catalogue.unread.append(Unread(Source(file), str(error)))
                continue
            if not condition.silent:
                self._files.append(file)
                self._tunes.append((Source(file), recorded_reference("", recording)))
        catalogue.searched["recordings"] = len(self._files)

    def samples(self, cue: Cue, track: Path) -> list[Borrowing]:
        files = [file for file in self._files if file != cue.file]
        if not files:
            return []
        search = find_samples(track, files, self._progress)
        short = (problem for problem in search.problems if problem.kind == "short")
        self._notices += [f"{shown(problem.path)}: {problem.message}." for problem in short]
        return [_sampled(cue, sample) for sample in search.samples]

    def replays(self, cue: Cue, recording: Recording, samples: Sequence[Borrowing]) -> Iterator[Borrowing]:
        tunes = [(source, tune) for source, tune in self._tunes if source.file != cue.file]
        numbered = [tune._replace(name=str(at)) for at, (_, tune) in enumerate(tunes)]
        # A slice of a recording holds its melody too, and one passage gives one finding.
        sampled = {sample.source for sample in samples}
        for replay in find_replays(recording, numbered):
            source, tune = tunes[int(replay.reference)]
            if source not in sampled:
                yield _replayed(cue, source, tune, replay)


def _sampled(cue: Cue, sample: Sample) -> Borrowing:
    what = f"a {sample.end - sample.start:.1f} s sample"
    label = times(sample.reference_start, sample.reference_end)
    return _heard(cue, Source(sample.reference), sample, what, sample.change.words, label)


def _replayed(cue: Cue, source: Source, tune: Reference, replay: Replay) -> Borrowing:
    label = describe(tune.melody, replay.notes)
    if source.file.suffix.lower() in audio.SUFFIXES:
        label = times(replay.reference_start or 0, replay.reference_end or 0)
    tempo = f", at {1 / replay.time_ratio:.0%} tempo" if replay.time_ratio else ""
    return _heard(
        cue, source, replay, "a melody", f"replayed, {interval(replay.transposition)}{tempo}", label
    )


def _heard(cue: Cue, source: Source, hit: Sample | Replay, what: str, manner: str, label: str) -> Borrowing:
    there = hit.reference_start or 0.0, hit.reference_end or 0.0
    spans = {"start": hit.start, "end": hit.end, "reference_start": there[0], "reference_end": there[1]}
    return Borrowing(
        cue,
        source,
        what,
        manner,
        confidence=hit.confidence,
        here=cue.locate("render")._replace(label=times(hit.start, hit.end)),
        there=Location(shown(source.file), label=label),
        kind="seconds",
        content=(f"{hit.start:.1f}-{hit.end:.1f}", f"{there[0]:.1f}-{there[1]:.1f}"),
        details={"change": manner}
        | {key: round(at, 2) for key, at in spans.items() if there[1] or "_" not in key},
    )
