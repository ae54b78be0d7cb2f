"""Rebuild the table of English word and phrase probabilities that lyric clearance ships.

    pip install pocketsphinx==5.1.1 && python -m benchmarks.lyrics_english

The figures come from CMU Sphinx's US English trigram model, whose notice is in english.LICENSE
beside the table. Run this after any change to `words.fold`.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pocketsphinx

from plangate.lyrics.rarity import ENGLISH_TABLE, MOST_BITS, STEPS_PER_BIT, phrase_hash
from plangate.lyrics.words import keys_of

BITS_PER_LOG_UNIT = -math.log2(1.0001)
RAREST_WORD = 20.0
RAREST_PHRASE = 21.0
RAREST_TRIED = 28.0
LEAST_SAVING = 1.0

Phrase = tuple[str, ...]


def phrases() -> Iterator[tuple[Phrase, float]]:
    """Each common phrase with its last word's bits, where the words before make that word cheaper."""
    model = pocketsphinx.NGramModel.readfile(pocketsphinx.get_model_path("en-us/en-us.lm.bin"))

    def bits(*phrase: str) -> float:
        return model.prob(phrase[::-1]) * BITS_PER_LOG_UNIT

    entries = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text().splitlines()
    alone = {word: bits(word) for word in (entry.split()[0] for entry in entries) if len(keys_of(word)) == 1}
    words = sorted((cost, word) for word, cost in alone.items() if cost < RAREST_WORD)
    followers = defaultdict(list)
    for first_cost, first in words:
        yield (first,), first_cost
        for second_cost, second in words:
            if first_cost + second_cost > RAREST_TRIED + 2:
                break
            if first_cost + (cost := bits(first, second)) < RAREST_PHRASE:
                followers[first].append((cost, second))
                if cost < min(second_cost, MOST_BITS) - LEAST_SAVING:
                    yield (first, second), cost
        followers[first].sort()
    for first_cost, first in words:
        for second_cost, second in followers[first]:
            for third_cost, third in followers[second]:
                if first_cost + second_cost + third_cost > RAREST_TRIED:
                    break
                cost = bits(first, second, third)
                if (
                    first_cost + second_cost + cost < RAREST_PHRASE
                    and cost < min(third_cost, MOST_BITS) - LEAST_SAVING
                ):
                    yield (first, second, third), cost


def main() -> None:
    table: dict[int, float] = {}
    for phrase, cost in phrases():
        name = phrase_hash(keys_of(" ".join(phrase)))
        table[name] = min(cost, table.get(name, cost))
    hashes = sorted(table)
    steps = [round(max(table[name], 0) * STEPS_PER_BIT) for name in hashes]
    np.savez(ENGLISH_TABLE, hashes=np.array(hashes, np.uint32), steps=np.array(steps, np.uint8))
    print(f"{len(hashes):,} words and phrases in {ENGLISH_TABLE}")


if __name__ == "__main__":
    main()
