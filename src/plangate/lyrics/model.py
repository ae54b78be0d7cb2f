"""The sentence model of the `lyrics` extra: lines and their words to unit vectors."""

import hashlib
import importlib.util
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plangate import cache
from plangate.errors import PlangateError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_PACKAGES = ("onnxruntime", "tokenizers", "huggingface_hub")
_WEIGHTS, _TOKENIZER = "onnx/model.onnx", "tokenizer.json"
_MOST_WORDS = 32
_MOST_TOKENS_A_WORD = 8

Vectors = NDArray[np.float32]


class SentenceModel:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        # One thread keeps the order of sums, and so the vectors, the same whatever the core count.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            settings = Tokenizer.from_file(str(tokenizer))
            settings.padding, settings.truncation = None, None
            self._tokenizer = settings.compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._width = self._run(["la"])[0].shape[1]
            self._digest = _digest(weights) + _digest(tokenizer)
        except Exception as error:  # Neither library has a narrower base for its errors.
            raise PlangateError(f"can't use the sentence model {weights}: {error}") from None

    def of_lines(self, lines: Sequence[Sequence[str]]) -> Vectors:
        """A row for each line of one song, cached by the lines and the model's files."""

        def compute() -> bytes:
            rows = (_unit(self._run(line)[0].mean(axis=0)) for line in lines)
            return b"".join(row.astype(np.float16).tobytes() for row in rows)

        stored = cache.remember(cache.key("lyrics", "vectors", self._digest, *map(" ".join, lines)), compute)
        return np.frombuffer(stored, np.float16).reshape(len(lines), self._width).astype(np.float32)

    def of_words(self, line: Sequence[str]) -> Vectors:
        """A row for each word in its context, less half of what the whole line says."""
        tokens, lengths = self._run(line)
        inner = tokens[1:-1]
        words = np.array([word.mean(axis=0) for word in np.split(inner, np.cumsum(lengths)[:-1])])
        return _unit(words - inner.mean(axis=0) / 2)

    def _run(self, line: Sequence[str]) -> tuple[Vectors, list[int]]:
        """A row for each token, the opening and closing marks among them, and each word's count of tokens."""
        opening, closing = self._tokenizer.encode("").ids
        # A word that the tokenizer drops whole still needs a row.
        words = [self._tokenizer.encode(word).ids[1:-1] or [closing] for word in line[:_MOST_WORDS]]
        words = [word[:_MOST_TOKENS_A_WORD] for word in words]
        ids = np.array([[opening, *chain.from_iterable(words), closing]], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        inputs = {wanted.name: known[wanted.name] for wanted in self._session.get_inputs()}
        return self._session.run(None, inputs)[0][0], [len(word) for word in words]


def load_model(source: str | Path = DEFAULT_MODEL) -> SentenceModel:
    """A string names a model on the Hugging Face hub; a Path is a folder that holds one."""
    if missing := [name for name in _PACKAGES if importlib.util.find_spec(name) is None]:
        raise PlangateError(
            f"suggesting paraphrases needs the `lyrics` extra ({', '.join(missing)} not installed); "
            'in a clone of plangate, run: pip install ".[lyrics]"'
        )
    if isinstance(source, str):
        return SentenceModel(_download(source, _WEIGHTS), _download(source, _TOKENIZER))
    weights = next((path for path in (source / _WEIGHTS, source / "model.onnx") if path.is_file()), None)
    if weights is None or not (source / _TOKENIZER).is_file():
        raise PlangateError(
            f"{source} is not a model folder: it needs {_TOKENIZER}, and model.onnx or {_WEIGHTS}"
        )
    return SentenceModel(weights, source / _TOKENIZER)


def _download(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        # A model that is already here is not asked for again, so results don't move with the hub.
        kept = try_to_load_from_cache(name, file)
        return Path(kept if isinstance(kept, str) else hf_hub_download(name, file))
    except Exception as error:  # The hub's client passes on its HTTP library's errors as they are.
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise PlangateError(
            f"can't download {file} of the sentence model {name}: {reason}. "
            "Check the name and the connection, or choose a folder that holds the model"
        ) from None


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
