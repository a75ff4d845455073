import json

import pytest
from graph.examples import doc
from msgspec.structs import replace

import rdr
from rdr import graph
from rdr.analysis import check
from rdr.document import Document, Entity, Relation
from rdr.formats import jsonl
from rdr.formats.report import write_report

expect = pytest.importorskip("playwright.sync_api").expect

SCRIPT = "</script><script>alert(1)</script><img src=x onerror=alert(2)>"


def settled(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settled(page)


def drag_over(page, words):
    """Select `words` with the mouse, from the left edge of its first character to the right edge of its last."""
    first, last = page.locator("#label-tab .text").evaluate(
        """(text, words) => {
            const units = [], walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
            while (walker.nextNode())
                for (let i = 0; i < walker.currentNode.length; i++) units.push([walker.currentNode, i]);
            const start = text.textContent.indexOf(words);
            return [start, start + words.length - 1].map(at => {
                const range = new Range(), [node, offset] = units[at];
                range.setStart(node, offset);
                range.setEnd(node, offset + 1);
                return range.getBoundingClientRect().toJSON();
            });
        }""",
        words,
    )
    page.mouse.move(first["left"] + 2, first["y"] + first["height"] / 2)
    page.mouse.down()
    page.mouse.move(last["right"] - 2, last["y"] + last["height"] / 2, steps=4)
    page.mouse.up()


def test_read(page, serve, pipeline):
    text = f"😀{SCRIPT}。\n北京大学前校长岑远舟出席。据传，岑远舟或将出任栖云银行行长。"
    expected = pipeline(text)
    page.goto(serve().url)
    page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": text.encode("gb18030")})
    expect(page.locator(".relation")).to_have_count(len(expected.relations))
    assert page.locator(".passage .text").all_text_contents() == [text[s.start : s.end] for s in expected.sentences]
    assert sorted(page.locator(".passage mark").all_text_contents()) == sorted(e.text for e in expected.entities)
    assert page.locator(".passage g").count() == len(expected.relations) > 1
    assert page.locator(".relation .tag.former").count() == sum(bool(r.former) for r in expected.relations) > 0
    assert page.locator(".relation .tag.hedged").count() == sum(bool(r.hedged) for r in expected.relations) > 0
    assert "据传" in page.locator(".passage.hedged").last.text_content()
    assert page.locator(".passage.hedged .cue").count() > 0
    page.locator(".relation summary").first.click()
    expect(page.locator(".reason").first).to_be_visible()

    page.check("#firm")
    page.locator("#threshold").fill("0.5")
    kept = [r for r in expected.relations if r.score >= 0.5 and not r.former and not r.hedged]
    expect(page.locator(".relation")).to_have_count(len(kept))
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    assert jsonl.decode(download.value.path().read_bytes()).relations == tuple(kept)

    page.click("#language")
    expect(page.locator("#extract")).to_have_text("抽取")
    page.get_by_role("link", name="标注").click()
    expect(page.locator("#label-tab code")).to_contain_text("--label")


def test_label_kill_train_extract(page, serve, tmp_path, cli):
    text = "😀𠮷𠮷：雾隐茶寮的掌灯𠮷野昙说"
    (tmp_path / "raw.txt").write_text(text, "utf-8")
    server = serve("--label", "raw.txt")
    page.goto(server.url)
    expect(page.locator("#label-tab .text")).to_have_text(text)
    for words, key in (text[3:], "Delete"), ("雾隐茶寮", "o"), ("𠮷野昙", "p"):
        drag_over(page, words)
        press(page, key)
    press(page, "2", "1", "0", "z", "f", "z")  # as fast as keys can come
    drag_over(page, "掌灯")
    press(page, "t", "Enter")
    expect(page.locator(".progress b")).to_have_text("1 of 1 reviewed")
    server.kill()
    server.wait()

    (saved,) = rdr.read(tmp_path / "raw.labelled.jsonl")
    body, person = Entity(4, 8, "nt", "雾隐茶寮"), Entity(11, 14, "nr", "𠮷野昙")
    assert saved.entities[-2:] == (body, person)
    assert Relation(person, body, "chief", "掌灯", False, False) in saved.relations
    press(page, "0")
    expect(page.locator("#problem")).to_contain_text("not saved")
    expect(page.locator("#pairs [aria-pressed=true]").last).to_contain_text("chief")

    cli("train", "raw.labelled.jsonl", "-o", "model")
    learnt = jsonl.decode(cli("extract", "--text", text, "--model", "model").stdout)
    assert ("𠮷野昙", "chief", "雾隐茶寮") in [(r.subject.text, r.label, r.object.text) for r in learnt.relations]


def test_two_tabs_and_markup_in_labels(page, serve, tmp_path):
    a, b = Entity(0, 3, SCRIPT, "岑远舟"), Entity(3, 7, "nt", "澜溪科技")
    odd = Document(f"岑远舟澜溪科技{SCRIPT}", SCRIPT, (a, b), (Relation(a, b, SCRIPT, SCRIPT),))
    (tmp_path / "c.jsonl").write_bytes(jsonl.encode(odd))
    (tmp_path / "audit.json").write_text(json.dumps({"suspects": [{"id": SCRIPT, "fix": SCRIPT}]}))
    url = serve("--label", "c.jsonl", "--suspects", "audit.json").url
    other = page.context.new_page()
    for tab in page, other:
        tab.goto(url)
        expect(tab.locator("#label-tab .text")).to_have_text(odd.text)
        expect(tab.locator(".hint")).to_contain_text(SCRIPT)
        expect(tab.locator("#pairs [aria-pressed=true]")).to_contain_text(SCRIPT)
    press(page, "f")
    press(other, "0", "Enter")
    expect(other.locator("#problem")).to_contain_text("Another tab")
    expect(other.locator("#pairs .former")).to_have_attribute("aria-pressed", "true")
    assert rdr.read(tmp_path / "c.labelled.jsonl")[0].relations == (replace(odd.relations[0], former=True),)

    other.locator("#label-tab .text mark").first.click()
    press(other, "Delete")
    press(page, "z")
    expect(page.locator("#problem")).to_contain_text("Another tab")
    assert rdr.read(tmp_path / "c.labelled.jsonl")[0].entities == (b,)


def test_check(page, serve, tmp_path):
    docs = [doc("岑远舟", f"😀{SCRIPT}{number}") for number in range(9)]
    (tmp_path / "r.jsonl").write_bytes(b"\n".join(map(jsonl.encode, docs)))
    page.goto(serve("--check", "r.jsonl", "--size", 4).url)
    expect(page.locator("#check-tab .text mark").last).to_have_text("岑远舟")
    press(page, "y", "n", "z", "y", "y", "n")
    expect(page.locator("#estimates tr").last).to_contain_text("75.0%30.1% – 95.4%")
    assert [row["correct"] for row in check.read_sheet(tmp_path / "r.checked.csv")] == [True, True, True, False]


def test_the_graph_page(page, tmp_path):
    docs = [
        doc("岑远舟", "澜溪科技"),
        doc("闻若溪", "澜溪科技", former=True),
        doc("岑远舟", f"😀{SCRIPT}", hedged=True),
    ]
    graph.write(graph.merge(docs), tmp_path / "g.html")
    page.goto((tmp_path / "g.html").as_uri())
    page.fill("#search", "岑遠")
    page.keyboard.press("Enter")
    expect(page.locator("#node h2")).to_contain_text("岑远舟")
    assert page.locator(".fact mark").all_text_contents() == ["澜溪科技", "岑远舟", f"😀{SCRIPT}", "岑远舟"]
    expect(page.locator(".fact .hedged")).to_have_count(1)
    page.locator("svg text", has_text="澜溪科技").click()
    expect(page.locator(".fact .former")).to_have_count(1)
    page.check("#current")
    expect(page.locator(".fact")).to_have_count(1)


def test_the_report(page, tmp_path):
    odd = replace(doc("岑远舟", "澜溪科技", title=f"😀\r\n{SCRIPT}", id=SCRIPT), meta={SCRIPT: SCRIPT})
    write_report([odd, Document("今天天气很好")], tmp_path / "r.html")
    page.goto((tmp_path / "r.html").as_uri())
    assert page.locator("article .text").first.text_content() == odd.text
    page.click("[data-spans]")
    assert page.evaluate("[...CSS.highlights.get('evidence')].map(String)") == ["岑远舟", "澜溪科技"]
    page.check("#related")
    expect(page.locator("article:visible")).to_have_count(1)
