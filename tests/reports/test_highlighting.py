import pytest

from fairmark.reports.highlighting import highlighted_lines


@pytest.mark.parametrize("file", ["a.py", "A.java", "a.c", "a.rs"])
def test_a_language_is_known_by_its_suffix(file):
    first, second = highlighted_lines(file, 'return "<b>"\nx')
    assert '<span class="keyword">return</span>' in first
    assert "&lt;b&gt;" in first and "<b>" not in first
    assert second == "x"


def test_a_string_of_several_lines_is_closed_on_each():
    assert highlighted_lines("a.py", 'x = """a\nb"""')[1] == '<span class="string">b"""</span>'


@pytest.mark.parametrize(("file", "text"), [("a.unknown", "a\n\nb"), ("A.java", "word " * 20_000 + "\nend")])
def test_what_cannot_be_coloured_is_shown_whole(file, text):
    assert "\n".join(highlighted_lines(file, text)) == text
