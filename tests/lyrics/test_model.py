import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from plangate.errors import PlangateError
from plangate.lyrics import load_model

VOCABULARY = {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "gull": 3, "##s": 4, "wheel": 5}
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
    "model": {
        "type": "WordPiece",
        "vocab": VOCABULARY,
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
    },
}


class OneHotSession:
    def __init__(self, *arguments):
        pass

    def get_inputs(self):
        return [SimpleNamespace(name="input_ids")]

    def run(self, outputs, inputs):
        return [np.eye(len(VOCABULARY), dtype=np.float32)[inputs["input_ids"]]]


@pytest.fixture
def folder(tmp_path):
    for package in ("onnxruntime", "tokenizers", "huggingface_hub"):
        pytest.importorskip(package)
    (tmp_path / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    (tmp_path / "model.onnx").write_bytes(b"no model")
    return tmp_path


def test_lines_and_words_become_unit_vectors(folder, monkeypatch):
    monkeypatch.setattr("onnxruntime.InferenceSession", OneHotSession)
    model = load_model(folder)
    line = model.of_lines([["gulls", "wheel"]])
    np.testing.assert_allclose(line, np.array([[0, 1, 1, 1, 1, 1]]) / 5**0.5, atol=1e-3)
    words = model.of_words(["gulls", "wheel"])
    np.testing.assert_allclose(
        words, [np.array([0, 0, 0, 2, 2, -1]) / 3, np.array([0, 0, 0, -1, -1, 5]) / 27**0.5], atol=1e-6
    )
    assert model.of_lines([]).shape == (0, 6)
    monkeypatch.delattr(OneHotSession, "run")
    np.testing.assert_array_equal(model.of_lines([["gulls", "wheel"]]), line)


def test_a_broken_or_missing_model_is_named(folder):
    with pytest.raises(PlangateError, match=r"can't use the sentence model .*model\.onnx"):
        load_model(folder)
    with pytest.raises(PlangateError, match="is not a model folder"):
        load_model(folder / "elsewhere")


def test_a_failed_download_says_what_to_do(folder, monkeypatch):
    def offline(*arguments):
        raise OSError("no connection")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *arguments: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(PlangateError, match=r"no connection\. Check the name and the connection"):
        load_model()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(PlangateError, match=r"needs the `lyrics` extra \(onnxruntime"):
        load_model()


def test_importing_the_package_needs_no_extra():
    code = "import sys, plangate.lyrics; print({'onnxruntime', 'tokenizers', 'huggingface_hub'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
