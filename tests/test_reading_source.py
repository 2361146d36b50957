"""Paths that are not readable files get a message."""

import io
import os
import sys

import pytest

from perceptron_lab import limits
from perceptron_lab.data.reading.decoding import decode
from perceptron_lab.errors import InputError
from perceptron_lab.files.reading import read_bytes


def test_a_file_and_standard_input(tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_bytes(b"1,2")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"3,4")))
    assert (read_bytes(str(tmp_path / "a.csv")), read_bytes("-")) == (b"1,2", b"3,4")


@pytest.mark.parametrize(
    ("name", "message"), [("none.csv", "no such file"), (".", "folder"), ("a\0", "cannot be read")]
)
def test_not_a_file(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        read_bytes(str(tmp_path / name))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no named pipes among its files")
def test_a_pipe_without_a_writer_does_not_hang(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="nothing writes"):
        read_bytes(str(tmp_path / "pipe"))


def test_too_many_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1" * 11)))
    (tmp_path / "a.csv").write_bytes(b"1" * 11)
    for path in ("-", str(tmp_path / "a.csv")):
        with pytest.raises(InputError, match="larger than"):
            read_bytes(path)


@pytest.mark.parametrize(
    "text", ["−1,2", "✅,×", "α,光", "1,2,?", "\xa0x,y", "# coding: cp1252\né"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_unicode_is_not_taken_for_a_code_page(text, encoding):
    assert decode(text.encode(encoding), "a.csv") == text
