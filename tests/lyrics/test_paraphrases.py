import zlib

import numpy as np
import pytest

from plangate.lyrics import Paraphraser, find

VERSE = "The ferryman swings a lantern above dark water\nHerons guard the shingle until dawn comes"
REWORDED = "One boatman waves his lamp over black waves\nCranes watch one beach before sunrise arrives"
KIN = dict(zip(REWORDED.lower().split(), VERSE.lower().split(), strict=True))


class Thesaurus:
    """Stands in for the sentence model: a word and its synonym have one vector, other words unrelated ones."""

    def of_words(self, line):
        seeds = [zlib.crc32(KIN.get(word, word).encode()) for word in line]
        return np.array([np.random.default_rng(seed).choice([-1, 1], 256) / 16 for seed in seeds], np.float32)

    def of_lines(self, lines):
        sums = np.array([self.of_words(line).sum(axis=0) for line in lines], np.float32).reshape(-1, 256)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


@pytest.fixture
def search(song, catalogue_of):
    def run(text, *references):
        catalogue = catalogue_of(*references)
        return find(song(text), catalogue, Paraphraser(catalogue, Thesaurus()))

    return run


def test_reworded_lines_are_one_suggestion_placed_in_both_files(search):
    [hit] = search(f"Snow closed every road by November\n{REWORDED}", "Nobody rang the harbour bell", VERSE)
    assert (hit.reference.name, hit.kind, hit.confidence) == ("1.txt", "paraphrase", "medium")
    assert (hit.span.line, hit.span.end_line) == (2, 3)
    assert hit.reference_span.text == VERSE.replace("\n", " / ")


def test_paraphrases_are_searched_only_when_asked_for(song, catalogue_of):
    assert find(song(REWORDED), catalogue_of(VERSE)) == []


def test_lines_in_order_add_up_but_repeats_dont(search):
    first = REWORDED.splitlines()[0]
    [once], [twice], [both] = (search(text, VERSE) for text in (first, f"{first}\n{first}", REWORDED))
    assert once.score == twice.score < both.score


def test_a_suggestion_never_spans_two_references(search):
    assert [hit.reference.name for hit in search(REWORDED, *VERSE.splitlines())] == ["0.txt", "1.txt"]


def test_a_copy_is_not_suggested_again(search):
    assert [hit.kind for hit in search(VERSE.replace("lantern", "lamp"), VERSE)] == ["near"]


@pytest.mark.parametrize("text", ["Snow closed every road by November", "I don't know what to do", ""])
def test_unrelated_and_stock_lines_pass(search, text):
    assert search(text, VERSE, "I don't know what to do") == []


def test_an_empty_catalogue(search):
    assert search(REWORDED) == search(REWORDED, "") == []


def test_progress_counts_the_references(catalogue_of):
    told = []
    Paraphraser(catalogue_of(VERSE, REWORDED), Thesaurus(), lambda _, done, total: told.append((done, total)))
    assert told == [(0, 2), (1, 2)]
