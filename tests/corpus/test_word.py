"""A Word file gives the text that Word shows with all changes accepted."""

import io
import re
import zipfile

import docx
import pytest

from markovtext import InputError

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
BOX = "<w:txbxContent><w:p>[文本框]</w:p></w:txbxContent>"
FIELD = (
    '<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>{}</w:instrText></w:r>{}'
    '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
)


def either(choice, fallback):
    return (
        f"<w:r><mc:AlternateContent><mc:Choice>{choice}</mc:Choice>"
        f"<mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent></w:r>"
    )


def package(**parts):
    """[文字] stands for a run of text."""
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, xml in parts.items():
            body = re.sub(r"\[(\w+)]", r"<w:r><w:t>\1</w:t></w:r>", xml)
            archive.writestr(f"word/{name}.xml", f"<w:root {SPACES}>{body}</w:root>")
    return out.getvalue()


@pytest.mark.parametrize(
    "xml",
    [
        *(f"<w:{name}>[没有]</w:{name}>" for name in ("ins", "moveTo", "smartTag", "hyperlink")),
        '<w:fldSimple w:instr="REF a">[没有]</w:fldSimple>',
        "<w:sdt><w:sdtPr/><w:sdtContent>[没有]</w:sdtContent></w:sdt>",
        "<w:r><w:ruby><w:rt>[mei]</w:rt><w:rubyBase>[没]</w:rubyBase></w:ruby></w:r>[有]",
        FIELD.format("REF a", '<w:r><w:fldChar w:fldCharType="separate"/></w:r>[没有]'),
        FIELD.format(r'EQ \* jc2 \* "Font:宋体" \o\ad(\s\up 9(méi),没)', "") + "[有]",
        "<w:del><w:r><w:delText>已</w:delText><w:br/></w:r></w:del>[没有]",
        "<w:moveFrom>[已经]</w:moveFrom>[没有]",
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>已经</w:t></w:r>[没有]",
        '<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>没有</w:t></w:r>',
        "</w:p><w:p>".join(["<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>[没]", "[有]"]),
        "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>[没有]",
        either("<w:symbol/>", "<w:t>没有</w:t>"),
    ],
    ids=range(16),
)
def test_a_sentence_keeps_its_meaning(read, xml):
    assert read("a.docx", package(document=f"<w:p>[经济]{xml}[增长]</w:p>")) == ["经济没有增长"]


def test_a_text_box_is_read_once_and_cuts_no_sentence(read):
    document = f"<w:p>[经济]{either(BOX, BOX)}[增长]</w:p>"
    assert read("a.docx", package(document=document)) == ["文本框", "经济增长"]


def test_notes_and_margins_follow_the_body_and_comments_are_reported(read, notes):
    names = {"comments": "批注", "header1": "页眉", "footnotes": "脚注", "document": "正文"}
    parts = {name: f"<w:p>[{text}]</w:p>" for name, text in names.items()}
    assert read("a.docx", package(**parts)) == ["正文", "脚注", "页眉"]
    assert notes[0].endswith("left out the comments")


def test_it_agrees_with_python_docx_on_what_that_reads(read):
    document = docx.Document()
    document.add_paragraph("一\t二\n三 & <四>")
    document.add_table(1, 1).cell(0, 0).text = "五"
    document.sections[0].footer.paragraphs[0].text = "六"
    document.save(out := io.BytesIO())
    assert read("a.docx", out.getvalue()) == ["一\t二", "三 & <四>", "五", "六"]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"document": "<w:p>[一]</w:p><w:altChunk/>"}, "embeds another file"),
        ({"document": "<w:p>[一]"}, "damaged"),
        ({"header1": "<w:p>[页眉]</w:p>"}, "no Word file"),
    ],
)
def test_what_cannot_be_read_whole_is_refused(read, parts, cause):
    with pytest.raises(InputError, match=cause):
        read("a.docx", package(**parts))


def test_an_embedded_file_that_is_skipped_is_reported(read, notes):
    content = package(document="<w:p>[一]</w:p><w:altChunk/>")
    assert read("a.docx", content, skip_damaged=True) == ["一"]
    assert "skipped another file that it embeds" in "".join(notes)
