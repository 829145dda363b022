"""An archive gives all that it holds, or says why not."""

import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile
from compression import zstd

import pytest

from markovtext import InputError, limits

ONE, TWO = "经济发展。\n".encode(), "技术进步。\n".encode()


def tarred(*contents):
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as archive:
        for n, data in enumerate(contents):
            member = tarfile.TarInfo(f"{n}.txt")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def with_long_window(data):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


WHOLE = {
    "long.zst": with_long_window(ONE + TWO),
    "skippable.zst": struct.pack("<III", 0x184D2A50, 4, 0) + zstd.compress(ONE + TWO),
    **{
        f"two.{n}": m.compress(ONE) + m.compress(TWO) for n, m in enumerate([gzip, bz2, lzma, zstd])
    },
    "two.tar": tarred(ONE) + tarred(TWO),
}
DAMAGED = {
    **{
        f"second.{n}": m.compress(ONE) + b"?" + m.compress(TWO)[1:]
        for n, m in enumerate([gzip, bz2, lzma, zstd])
    },
    "cut.tar": tarred(ONE, TWO)[:1100],
    "header.tar": tarred(ONE, TWO).replace(b"1.txt", b"2.txt"),
}


@pytest.mark.parametrize("name", WHOLE)
def test_every_frame_and_stream_is_read(read, name):
    assert read(name, WHOLE[name]) == ["经济发展。", "技术进步。"]


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_after_the_first_part_is_not_taken_for_the_end(read, name):
    with pytest.raises(InputError, match=f"{name}.*damaged"):
        read(name, DAMAGED[name])


def test_a_password_is_not_called_damage(read):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", ONE)
        archive.filelist[0].flag_bits |= 1
    with pytest.raises(InputError, match=r"a\.zip: File .* is encrypted"):
        read("a.zip", out.getvalue())


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.ods"])
def test_an_office_file_has_the_limit_of_an_archive(read, monkeypatch, name):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1 << 20)
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", "<p/>" * 2**20)
    for content, suffix in (out.getvalue(), ""), (gzip.compress(out.getvalue()), ".gz"):
        with pytest.raises(InputError, match="200 times its size"):
            read(name + suffix, content)
