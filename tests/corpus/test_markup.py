"""What counts as words in Markdown, HTML and their kin."""

import pytest

from command import write
from reading import read


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.md", "$x<b$ fig $x>b$", "x b fig"),
        ("a.md", "fig\n\n    vector<widget>", "fig vector widget"),
        ("a.md", "<style-guide>\n\nfig <style-guide> pear </style>", "fig pear"),
        ("a.md", "<img alt='x > y'> fig <img alt='x > y'>", "fig"),
        ("a.md", "caf<span>é</span> f**i**g p[ea](x)r", "café fig pear"),
        ("a.md", r"$\frac{fig}{2}$ \(\beta\) $$\begin{align}\sum\end{align}$$", "fig"),
        ("a.md", r"$5 for fig\pear, $6 `\plum`", "fig pear plum"),
        ("a.md", "[fig]({{ site.url }}/path) `{{ pear }}` [[x|plum]]", "fig pear plum"),
        ("a.md", "|fig|pear|\n|-|-|\n|plum|x|\n\n- y\n- z\n\n> [!note]", "fig pear plum x y z"),
        ("a.mdx", "export const x = {\n y: 1 }\n\n<Tabs>\n\n    <b>fig</b>\n</Tabs>", "fig"),
        ("a.html", "$x<b + c$ fig $x>b$ if y<z", "x b c fig y z"),
        ("a.html", "<style-guide>fig</style-guide><img alt='x > y'>", "fig"),
        ("a.html", "caf<span>é</span><p>fig</p><a>pear</a><a>plum</a>", "café fig pear plum"),
        ("a.html", "<![if x]>fig<![CDATA[pear]]><svg><title>plum</title>", "fig pear plum"),
        ("a.html", r"<p>\(\alpha fig\) &#" + "9" * 5000, "fig"),
        ("a.rst", ":math:`\\alpha fig`\n\n.. math::\n\n   \\beta pear", "fig pear"),
        ("a.org", "* TODO fig\n[[id:12ab][pear]] [[plum]]\n#+options: toc", "fig pear plum"),
        ("a.txt", r"$\mathbb{fig}$ C:\pear", "fig c pear"),
    ],
)
def test_words(name, text, words):
    assert read(write(name, text)).words == set(words.split())


def test_records_lose_latex_unless_no_markup_is_to_go():
    assert read([r"$\frac{fig}$"]).words == {"fig"}
    assert read([r"$\frac{fig}$"], markup="none").words == {"frac", "fig"}
