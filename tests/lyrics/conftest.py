from pathlib import Path

import pytest

from plangate.lyrics import Catalogue, parse_lyrics


@pytest.fixture
def song():
    return lambda text, name="ours.txt": parse_lyrics(text, Path(name))


@pytest.fixture
def catalogue_of(song):
    return lambda *texts: Catalogue(song(text, f"{number}.txt") for number, text in enumerate(texts))
