import os

from plangate import cache


def test_a_damaged_entry_is_a_miss():
    name = cache.key("match", "a")
    cache.store(name, b"kept")
    assert cache.load(name) == b"kept"
    (cache.folder() / name).write_bytes((cache.folder() / name).read_bytes()[:-1])
    assert cache.load(name) is None


def test_a_cache_that_cannot_be_written_is_passed_over(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PLANGATE_CACHE_DIR", str(tmp_path / "file/below"))
    assert cache.remember(cache.key("match", "a"), lambda: b"made") == b"made"


def test_only_our_own_old_entries_are_swept():
    old, recent, large = (cache.key("match", name) for name in "abc")
    for name in (old, recent, "notes.txt"):
        cache.store(name, b"x")
    for name in (old, "notes.txt"):
        os.utime(cache.folder() / name, (0, 0))
    cache._sweep.cache_clear()
    cache.store(large, bytes(2 << 20))
    assert {file.name for file in cache.folder().iterdir()} == {recent, large, "notes.txt"}
