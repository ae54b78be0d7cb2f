"""Each cue's lyrics against the catalogue's."""

from collections.abc import Iterator, Sequence

from plangate import lyrics
from plangate.clearance.borrowing import Borrowing
from plangate.clearance.catalogue import Catalogue, Source, Unread
from plangate.errors import UnreadableError
from plangate.files import MIB, absolute, read_text, shown
from plangate.lyrics.words import split_words
from plangate.plan.cue import Cue
from plangate.plan.document import normalised
from plangate.plan.load import blame
from plangate.progress import Progress
from plangate.source import Location, Span
from plangate.wording import count, listed, shortened


def borrowed_words(
    cues: Sequence[Cue], catalogue: Catalogue, notices: list[str], progress: Progress, *, paraphrases: bool
) -> Iterator[Borrowing]:
    references = lyrics.Catalogue(_references(catalogue, progress))
    catalogue.searched["lyrics"] = len(references)
    if not len(references):
        notices.append("The catalogue holds no lyrics, so no words were screened.")
        return
    paraphraser = lyrics.Paraphraser(references, lyrics.load_model(), progress) if paraphrases else None
    for cue in cues:
        file = absolute(cue.named_file(cue.plan.lyrics or ""))
        try:
            sung = lyrics.read_lyrics(file)
        except UnreadableError as error:
            blame(cue, ("lyrics",), f"the lyrics `{cue.plan.lyrics}` can't be read: {error}")
            continue
        if paraphrases and not lyrics.is_english(sung):
            notices.append(
                f"{shown(file)} is not in English, so it was searched for copies but not paraphrases."
            )
        for hit in lyrics.find(sung, references, paraphraser):
            yield _borrowing(cue, Source(file), hit)


def _references(catalogue: Catalogue, progress: Progress) -> Iterator[lyrics.Lyrics]:
    files = catalogue.files(lyrics.SUFFIXES)
    for done, file in enumerate(files):
        progress("Reading the catalogue's lyrics", done, len(files))
        try:
            yield lyrics.read_lyrics(file)
        except UnreadableError as error:
            catalogue.unread.append(Unread(Source(file), str(error), error.line))


def _borrowing(cue: Cue, own: Source, hit: lyrics.LyricHit) -> Borrowing:
    changes = [f"`{change.ours or '-'}` for `{change.theirs or '-'}`" for change in hit.changes]
    manner = {"exact": "word for word", "near": f"with {count(len(changes), 'change')}"}
    ours, theirs = (
        " ".join(word.key for word in split_words(span.text)) for span in (hit.span, hit.reference_span)
    )
    return Borrowing(
        cue,
        Source(hit.reference),
        what="what may be a paraphrase" if hit.kind == "paraphrase" else count(hit.shared_words, "word"),
        manner=manner.get(hit.kind, "alike in meaning"),
        confidence=hit.confidence,
        here=_located(own, hit.span),
        there=_located(Source(hit.reference), hit.reference_span),
        kind="words",
        content=(ours, theirs),
        remarks=(f"Changes: {listed(changes)}.",) if changes else (),
        details={
            "kind": hit.kind,
            "shared_words": hit.shared_words,
            "text": shortened(hit.span.text, 500),
            "reference_text": shortened(hit.reference_span.text, 500),
        },
    )


def _located(source: Source, span: lyrics.Span) -> Location:
    text = normalised(read_text(source.file, 4 * MIB))
    lines = text.split("\n")
    marks = tuple(
        Span(row, span.column if row == span.line else 1, row, end)
        for row in range(span.line, span.end_line + 1)
        if (end := span.end_column if row == span.end_line else len(lines[row - 1].rstrip()) + 1) > 1
    )
    return Location(shown(source.file), marks, text)
