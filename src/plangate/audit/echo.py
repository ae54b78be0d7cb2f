"""One cue's hook in another's render."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from plangate.audio.hooks import find_hook
from plangate.audio.salience import Recording
from plangate.audit.hook import Hook
from plangate.licence import Licences, Verdict, judge
from plangate.match.constants import Thresholds
from plangate.match.run import intervals
from plangate.match.search import shared_passages
from plangate.melody import Melody
from plangate.plan.cue import Cue
from plangate.reuse.verdicts import inherited


class Echo(NamedTuple):
    cue: Cue
    """Whose render it is."""
    hook: Hook
    pitches: tuple[int, ...]
    """The hook's notes that are heard."""
    verdict: Verdict
    start: float
    end: float
    transposition: int
    time_ratio: float | None
    lift: float | None = None
    again: tuple[float, ...] = ()
    weak: bool = False


def heard_in(cue: Cue, recording: Recording, hook: Hook, licences: Licences) -> Echo | None:
    verdict = _verdict(cue, hook, range(len(hook.melody.pitches)), licences)
    if verdict.covered:
        return None
    heard = find_hook(recording, hook.melody, hook.tempo, licensed=verdict.licensed_notes)
    if not heard:
        return None
    best = max(heard, key=lambda one: (len(one.notes), one.lift))
    pitches = tuple(hook.melody.pitches[note] for note in best.notes)
    again = tuple(one.start for one in heard if one is not best)
    facts = best.start, best.end, best.transposition, best.time_ratio, best.lift
    return Echo(cue, hook, pitches, verdict, *facts, again, weak=hook.extracted)


def hook_against_hook(hooks: Sequence[Hook], licences: Licences, thresholds: Thresholds) -> Iterator[Echo]:
    """Hooks that were taken from audio, against all the others, by the engines that compare plans."""
    taken = [at for at, hook in enumerate(hooks) if hook.extracted]
    shared = (
        shared_passages([(hook.melody, Melody(())) for hook in hooks], taken, thresholds) if taken else {}
    )
    for (a, b), [passage, *_] in shared.items():
        own, hook, passage = (
            (hooks[b], hooks[a], passage.swapped()) if hooks[b].extracted else (hooks[a], hooks[b], passage)
        )
        verdict = _verdict(own.cue, hook, passage.notes_b, licences)
        if verdict.covered or passage.form != "prime":
            continue
        first, last = passage.notes_a[0], passage.notes_a[-1]
        onsets, origin = own.melody.onsets, (own.start or 0) - own.melody.onsets[0]
        pitches = tuple(hook.melody.pitches[note] for note in passage.notes_b)
        shift = (own.melody.pitches[first] - pitches[0] + 5) % 12 - 5
        end = origin + onsets[last] + own.melody.durations[last]
        yield Echo(own.cue, hook, pitches, verdict, origin + onsets[first], end, shift, None, weak=True)


def one_for_each_tune(echoes: Iterable[Echo], focus: frozenset[Cue]) -> list[Echo]:
    """Two cues with one hook each hold the other's, and that is one finding."""
    kept: dict[frozenset[Cue], list[Echo]] = {}
    for echo in sorted(
        echoes, key=lambda e: (e.weak, e.cue not in focus, -len(e.pitches), -(e.lift or 0), e.cue.id)
    ):
        earlier = kept.setdefault(frozenset((echo.cue, echo.hook.cue)), [])
        if not any(echo.weak or _are_one_tune(echo.hook.melody, other.hook.melody) for other in earlier):
            earlier.append(echo)
    return [echo for some in kept.values() for echo in some]


def _are_one_tune(a: Melody, b: Melody) -> bool:
    return intervals(a.pitches) == intervals(b.pitches) or bool(
        shared_passages([(a, Melody(())), (b, Melody(()))])
    )


def _verdict(cue: Cue, hook: Hook, notes: Sequence[int], licences: Licences) -> Verdict:
    held = licences.between(cue, hook.cue)
    [verdict] = judge(
        [len(notes)], held, lambda _, licence: inherited(licence.sources, hook.melody, tuple(notes))
    )
    return verdict
