"""The page, in headless Chromium."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


@pytest.fixture
def page(browser, service):
    page, problems = browser.new_page(locale="en", viewport={"width": 375, "height": 700}), []
    page.on("pageerror", problems.append)
    page.on(
        "request",
        lambda one: one.url.startswith((service.url, "blob:")) or problems.append(one.url),
    )
    page.goto(service.url)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.close()
    assert not problems


def test_write(page):
    editor = page.locator("#editor")
    editor.fill("中华人民共")
    expect(page.locator(".markovtext-ghost")).to_have_text("和国")
    editor.press("Tab")
    expect(editor).to_have_value("中华人民共和国")
    page.click("#finish")
    expect(editor).not_to_have_value("中华人民共和国")
    editor.fill("经济_发展")
    page.click("#fill")
    expect(editor).to_have_value("经济的发展")
    editor.fill("")
    page.check("#pinyin")
    editor.press_sequentially("beijing zhongguo1")
    expect(editor).to_have_value("北京中国")


def test_the_systems_input_method_is_left_alone_and_a_late_answer_is_dropped(page):
    editor, held = page.locator("#editor"), []
    editor.focus()
    page.context.new_cdp_session(page).send(
        "Input.imeSetComposition", {"text": "jing", "selectionStart": 4, "selectionEnd": 4}
    )
    expect(page.locator("#candidates li")).to_have_count(0)
    page.reload()
    page.route(
        "**/v1/suggest",
        lambda route: (
            held.append(route)
            if route.request.post_data_json["text"] == "经济"
            else route.continue_()
        ),
    )
    editor.fill("经济")
    editor.fill("中华人民共")
    expect(page.locator(".markovtext-ghost")).to_have_text("和国")
    with page.expect_response(lambda one: one.request.post_data_json["text"] == "经济") as late:
        held[0].continue_()
    late.value.finished()
    page.wait_for_timeout(100)
    expect(page.locator(".markovtext-ghost")).to_have_text("和国")


def test_tag(page):
    page.locator("#tab-write").press("ArrowRight")
    page.fill("#tag-text", "王小明爱<img src=x>")
    expect(page.locator("#tokens")).to_contain_text("img")
    expect(page.locator(".entity").first).to_contain_text("person")
    assert page.locator("#tokens img").count() == 0
    for button, start in ("#csv", "\ufeffline,word"), ("#conllu", "# sent_id"):
        with page.expect_download() as download:
            page.click(button)
        assert download.value.path().read_text("utf-8").startswith(start)
    page.click("#language")
    expect(page.locator(".entity").first).to_contain_text("人名")


def test_explore(page):
    page.click("#tab-explore")
    page.locator("#neighbours").get_by_role("button", name="增长", exact=True).press("Enter")
    expect(page.locator("#word")).to_have_value("增长")
    page.fill("#word", "经济")
    page.press("#word", "Enter")
    expect(page.locator("#collocations mark").first).to_have_text("经济")


def test_hmm(page):
    page.click("#tab-hmm")
    expect(page.locator("#working")).to_have_text("α(1, Rainy) = 0.6 × 0.1 = 0.06")
    page.click("#step", click_count=2)
    expect(page.locator("#working")).to_have_text(
        "α(2, Rainy) = (0.06 × 0.7 + 0.24 × 0.4) × 0.4 = 0.0552"
    )
    page.select_option("#algorithm", "delta")
    page.click("#all")
    expect(page.locator("#working")).to_contain_text("Sunny → Rainy → Rainy")
    page.locator("#tables input").first.fill("0.9")
    expect(page.locator("#problem")).to_contain_text("sums to 1.3")
