import base64
import json
import re
from hashlib import sha256

import pytest

from assessments.questions import build, parse, with_image_data

GIF = b"GIF89a\x01\x00\x01\x00\x00\x00\x00;"


def question(text, **fields):
    part = {"id": "gap", "type": "number", "answer": 1}
    return parse(json.dumps({"id": "q", "text": text, "parts": [part], **fields}))


def sheet(text, **params):
    return build(question(text, params=params), 0).sheet


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**{{ n }}** and `{{ n / 8 }}`", "<p><strong>12</strong> and <code>1.5</code></p>"),
        ("{{ n }}. Next", "<p>12. Next</p>"),
        ("{{ n }}*3*{{ -n }} *jobs* `2*3*4`", "<p>12*3*-12 <em>jobs</em> <code>2*3*4</code></p>"),
        ("=n * 2", "<p>24</p>"),
        ("\\=n", "<p>=n</p>"),
        ('{{ "{{" }} n }}', "<p>{{ n }}</p>"),
        ("{{ '*' + str(n) + '*' }}", "<p><em>12</em></p>"),
        ("$5 or $6, and \\$x\\$", "<p>$5 or $6, and $x$</p>"),
        ("`$x$ <b>`", "<p><code>$x$ &lt;b&gt;</code></p>"),
        ("A List<String>, H<sub>2</sub>O", "<p>A List&lt;String&gt;, H<sub>2</sub>O</p>"),
        ("\\[[gap]] [[other]]", "<p>[[gap]] [[other]]</p>"),
        ("😀 <!-- the key is 1 -->", "<p>😀</p>"),
    ],
)
def test_rendering(text, html):
    assert sheet(text, n=12).html == html


@pytest.mark.parametrize("text", ["$\\frac{ {{ n }} }{2}$", "<div>$$\\frac{{{ n }}}{2}$$</div>"])
def test_values_inside_maths(text):
    assert "<mfrac><mrow><mn>12</mn></mrow><mrow><mn>2</mn>" in sheet(text, n=12).html


def test_maths_keeps_its_signs():
    html = sheet("$a<b$ and $\\begin{matrix}1&2\\end{matrix}$").html
    assert "<mo>&lt;</mo>" in html
    assert html.count("<mtd>") == 2


def test_tables_are_aligned_without_a_style():
    assert '<td align="right">12</td>' in sheet("| a |\n| --: |\n| {{ n }} |", n=12).html
    assert "<td>2</td>" in sheet("See {{ table(['x'], [[1], [2]]) }}").html


def test_a_part_placed_in_the_text():
    placed = sheet("| x |\n| - |\n| {{ n }} + [[gap]] |", n=1)
    assert placed.parts[0].inline
    assert f"<td>1 + {placed.parts[0].marker}</td>" in placed.html


@pytest.mark.parametrize(
    "text", ["![A dot](key.gif)", '<img src="key.gif" alt="A dot">', "![A dot]({{ 'key' }}.gif)"]
)
def test_an_image_is_known_by_its_hash_alone(text):
    encoded = base64.b64encode(GIF).decode()
    asked = question(text, images={"key.gif": encoded})
    shown, hashed = build(asked, 0).sheet, sha256(GIF).hexdigest()
    assert asked.images == {hashed: ("image/gif", GIF)}
    assert f'src="/images/{hashed}"' in shown.html
    assert "key.gif" not in shown.text
    assert f"data:image/gif;base64,{encoded}" in with_image_data(shown.html, asked.images)


@pytest.mark.parametrize(
    "attack",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "<p style='color: red' onclick='alert(1)'>x</p>",
        "<a href='java&#115;cript:alert(1)'>x</a>",
        "[x](javascript:alert(1))",
        "<a href='{{ \"javascript\" }}:alert(1)'>x</a>",
        "<svg onload=alert(1)><iframe src=//example.test>",
        "$\\text{<script>alert(1)</script>} \\href{javascript:alert(1)}{x} \\color{red}{x}$",
        "<b title='[[gap]]><img src=x onerror=alert(1)>'>",
        "<scr<script></script>ipt>alert(1)</script>",
    ],
)
def test_scripts_and_styles_do_not_survive(attack):
    live = re.compile(r"<(script|svg|iframe)|<[^>]*( on\w+=| style=|href=.javascript)")
    as_value = sheet("Hello {{ name }}", name=f"={attack!r}")
    for shown in (sheet(attack), as_value):
        assert not live.search(shown.html)
        assert not live.search(shown.text)
