"""Tagged corpora as spreadsheets and other tools leave them."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import NEWS

from markovtext import InputError, read_tagged
from markovtext.output.sheets import csv_line, unmarked

LINES = [*NEWS, "", '=1+1 , 007 \'007 "好" # \u200b 完']


def saved_as(rows, name):
    if name.endswith("xlsx"):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(out := io.BytesIO())
        return out.getvalue()
    delimiter = {"semicolon.csv": ";", "unicode.txt": "\t"}.get(name, ",")
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-16" if delimiter == "\t" else "utf-8-sig")


@pytest.mark.parametrize("name", ["comma.csv", "semicolon.csv", "unicode.txt", "a.xlsx"])
@pytest.mark.parametrize("extra", [[], ["--confidence", "--explain"]])
def test_the_csv_of_tag_trains_as_its_text_does(cli, small_models, file, name, extra):
    tag = ("tag", "-m", small_models[1], "-i", file("in.txt", "\n".join(LINES)))
    expected = list(read_tagged(file("text.txt", cli(*tag).out)))
    rows = list(csv.reader(io.StringIO(cli(*tag, "--format", "csv", *extra).out[1:])))
    assert list(read_tagged(file(name, saved_as(rows, name)))) == expected

    # A word is cut in two on a new row, and the corrected tags go in a column of their own.
    rows[1:2] = [["１", "今", "t"], ["", "", ""], ["", "年", "q"]]
    rows = [[row[2] if n else "Mine", "", *row] for n, row in enumerate(rows)]
    expected[0][:1] = [("今", "t"), ("年", "q")]
    assert list(read_tagged(file(name, saved_as(rows, name)), field="mine")) == expected


@given(st.text("'=-07,\"好", min_size=1))
def test_any_word_comes_back_from_a_cell(word):
    assert unmarked(next(csv.reader([csv_line([word])]))[0]) == word


@pytest.mark.parametrize("blank", ["\u200b", "\u3000", "\xa0", " "])
@pytest.mark.parametrize("row", ["{}\t{}\n", "{} {}\n", "{}\t{}\tO\n", "1\t{}\t{}\n", "{}/{} "])
def test_a_blank_token_is_passed_over(file, blank, row):
    words = [("杭", "B"), ("州", "I"), (blank, "O"), ("好", "O"), ("玩", "O"), ("吗", "O")]
    path = file("a.txt", "".join(row.format(*pair) for pair in words))
    assert list(read_tagged(path)) == [words[:2] + words[3:]]


def test_a_character_loses_its_place_in_the_word_but_a_word_keeps_its_digits(file):
    path = file("a.txt", "杭0\tB\n州1\tI\n\u200b0\tO\n10\tO\n01\tO\n")
    assert list(read_tagged(path)) == [[("杭", "B"), ("州", "I"), ("1", "O"), ("0", "O")]]
    assert list(read_tagged(file("b.txt", "歼20\tnz\n飞\tv\n"))) == [[("歼20", "nz"), ("飞", "v")]]


def test_ordinals_and_aligned_columns_are_read_as_they_stand(file):
    path = file("a.txt", "word\ttag\n第1\tm\n\t第2\tm\n第3\t\tm\n")
    assert list(read_tagged(path)) == [[("第1", "m"), ("第2", "m"), ("第3", "m")]]


def test_a_hash_may_be_a_word_and_an_indented_word_needs_its_tag(file):
    path = file("a.txt", "# a comment of some length\n我 PN O\n# PU O\n来 VV O\n")
    assert list(read_tagged(path)) == [[("我", "PN"), ("#", "PU"), ("来", "VV")]]
    with pytest.raises(InputError, match="line 2: '爱' has no tag"):
        list(read_tagged(file("b.txt", "  我 r\n  爱\n  你 r\n")))
