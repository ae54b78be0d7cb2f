import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangate import cache
from plangate.lyrics import Catalogue, Change, Span, find, parse_lyrics
from plangate.lyrics import catalogue as catalogue_module

LINE = "The ferryman's lantern swings over the reeds"
REFERENCE = f"Nobody rang the harbour bell\n{LINE}\nAnd herons stand guard on the shingle till dawn"


def around(line):
    return f"We carried our bread up the mountain\n{line}\nSnow closed every road by November"


def test_an_exact_line_is_placed_in_both_files(song, catalogue_of):
    [hit] = find(song(f"[ti:Crossing]\n\n[00:12.50]{LINE}!"), catalogue_of("Other words", REFERENCE))
    assert (hit.reference, hit.kind, hit.confidence, hit.changes) == (Path("1.txt"), "exact", "high", ())
    assert hit.span == Span(3, 11, 3, 11 + len(LINE), LINE)
    assert hit.reference_span == Span(2, 1, 2, 1 + len(LINE), LINE)


@pytest.mark.parametrize(
    "line",
    [
        "THE FERRYMANS LANTERN, SWINGS... O’ER THE REEDS",
        "The ferryman’s\nlantern swings\n\nover the reeds",
        "The ferryman's lan-tern swings over the reeds",
    ],
)
def test_restyling_hides_nothing(song, catalogue_of, line):
    [hit] = find(song(around(line)), catalogue_of(REFERENCE))
    assert (hit.kind, hit.reference_span.text) == ("exact", LINE)


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("The ferryman's candle swings over the reeds", [("candle", "lantern")]),
        ("The ferryman's lantern swings over the marsh", [("marsh", "reeds")]),
        ("A ferryman's lantern swings under the reeds", [("A", "The"), ("under", "over")]),
        ("The ferryman's old lantern swings over the reeds", [("old", "")]),
        ("The ferryman's lantern over the reeds", [("", "swings")]),
        ("The ferryman's torch burns over the reeds", [("torch burns", "lantern swings")]),
    ],
)
def test_a_near_line_names_its_changed_words(song, catalogue_of, line, changes):
    [hit] = find(song(around(line)), catalogue_of(REFERENCE))
    assert (hit.kind, hit.span.text, hit.reference_span.text) == ("near", line, LINE)
    assert hit.changes == tuple(Change(*change) for change in changes)


def test_a_chance_word_in_the_next_line_leaves_a_copy_exact(song, catalogue_of):
    [hit] = find(song(f"{LINE}\nWhile herons fly south for the winter"), catalogue_of(REFERENCE))
    assert (hit.kind, hit.span.text) == ("exact", LINE)


def test_a_plain_line_has_only_medium_confidence(song, catalogue_of):
    line = "Somebody told me to wait for you"
    [hit] = find(song(around(line)), catalogue_of(line))
    assert hit.confidence == "medium"


def test_neighbouring_lines_merge_and_a_chorus_is_told_once(song, catalogue_of):
    [hit] = find(song(around(REFERENCE) + "\n" + around(REFERENCE)), catalogue_of(REFERENCE))
    assert (hit.span.line, hit.span.end_line) == (2, 4)


@pytest.mark.parametrize(
    "line",
    [
        "I love you",
        "I don't know what to do",
        "For the rest of my life",
        "Hold me in your arms tonight",
        "Oh oh oh yeah yeah la la la la",
        "And I want you to know that I love you",
        "Baby, baby, baby, baby, baby, baby",
        "No puedo vivir sin ti",
        "我爱你",
    ],
)
def test_stock_phrases_pass_even_against_one_song(song, catalogue_of, line):
    assert find(song(line), catalogue_of(line)) == []


def test_a_genres_own_formula_passes_once_many_songs_use_it(song, catalogue_of):
    formula, rng = "Haul away the bowline boys", random.Random(0)
    verses = [" ".join(f"w{rng.randrange(999)}" for _ in range(8)) for _ in range(60)]
    shanties = [
        f"{before}\n{formula}\n{after}" for before, after in zip(verses[:30], verses[30:], strict=True)
    ]
    assert len(find(song(around(formula)), catalogue_of(shanties[0]))) == 1
    assert find(song(around(formula)), catalogue_of(*shanties)) == []


def test_many_versions_of_one_song_dont_make_it_stock(song, catalogue_of):
    assert len(find(song(around(LINE)), catalogue_of(*[REFERENCE] * 40))) == 40


@pytest.mark.parametrize(
    "line",
    [
        "Der Fährmann schwenkt seine Laterne über dem Schilf",
        "Паромщик качает фонарь над сонным камышом",
        "渡船的灯笼摇过芦苇荡",
    ],
)
def test_other_languages(song, catalogue_of, line):
    [hit] = find(song(line.upper()), catalogue_of(line))
    assert hit.reference_span.text == line


def test_nothing_to_search(song, catalogue_of):
    assert find(song(""), catalogue_of(REFERENCE)) == []
    assert find(song(LINE), catalogue_of()) == []
    assert find(song(LINE), catalogue_of("", "[00:01.00]")) == []


def test_a_file_is_no_copy_of_itself(song):
    assert find(song(REFERENCE), Catalogue([song(REFERENCE)])) == []


def test_control_characters_are_not_quoted(song, catalogue_of):
    [hit] = find(song(LINE.replace(" ", " \x1b\x07", 1)), catalogue_of(REFERENCE))
    assert hit.span.text == LINE


def test_the_index_is_cached_by_content_whatever_the_order(song, monkeypatch):
    references = [song(REFERENCE, "a.txt"), song(around(LINE), "b.txt")]
    expected = find(song(LINE), Catalogue(references))
    with monkeypatch.context() as patch:
        patch.delattr(catalogue_module, "_build")
        assert find(song(LINE), Catalogue(reversed(references))) == expected != []
    for entry in cache.folder().iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert find(song(LINE), Catalogue(references)) == expected
    assert len(find(song(LINE), Catalogue([references[0], song("Rewritten", "b.txt")]))) == 1


TEXTS = st.lists(
    st.sampled_from([*REFERENCE.split(), LINE, LINE, "\n", "\n", "la", "海", "[00:01]"]), max_size=40
)


@given(TEXTS.map(" ".join), st.lists(TEXTS.map(" ".join), max_size=3))
def test_every_hit_quotes_both_files_truly(text, texts):
    lyrics = parse_lyrics(text, Path("ours.txt"))
    references = {Path(str(n)): parse_lyrics(other, Path(str(n))) for n, other in enumerate(texts)}
    for hit in find(lyrics, Catalogue(references.values())):
        assert (hit.kind == "near") == bool(hit.changes)
        for source, span in ((lyrics, hit.span), (references[hit.reference], hit.reference_span)):
            lines = source.text.split("\n")
            assert lines[span.line - 1][span.column - 1 :].startswith(span.text.split()[0])
            assert lines[span.end_line - 1][: span.end_column - 1].endswith(span.text.split()[-1])
