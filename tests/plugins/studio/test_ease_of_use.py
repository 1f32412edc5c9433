"""Keys, small windows and wording."""

from playwright.sync_api import expect

IS_ON_TOP = """() => {
    const control = document.activeElement;
    const { x, y, width, height } = control.getBoundingClientRect();
    return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def tab_to(studio, button):
    button.focus()
    studio.press("Tab", "Shift+Tab")
    expect(button).to_be_focused()


def test_the_arrow_keys_work_after_tabbing_to_draw_or_to_play(studio):
    studio.use_model("sokoban")
    studio.wait_until_drawn()
    tab_to(studio, studio.button)
    studio.press("ArrowRight")
    expect(studio.field("Variation 2")).to_have_attribute("aria-pressed", "true")
    tab_to(studio, studio.page.locator("#play"))
    studio.press("Enter")
    expect(studio.page.locator("#moves output")).to_have_text("0 moves")
    studio.press("ArrowUp")
    expect(studio.page.locator("#moves output")).to_have_text("1 move")


def test_in_a_low_window_no_focused_field_is_hidden(studio):
    studio.page.set_viewport_size({"width": 1280, "height": 600})
    studio.page.get_by_text("More", exact=True).click()
    studio.page.get_by_role("button", name="Reset all").focus()
    for _ in range(19):
        studio.press("Shift+Tab")
        assert studio.page.evaluate(IS_ON_TOP)


def test_in_a_narrow_window_an_error_is_in_view_until_its_cause_is_gone(studio):
    studio.page.set_viewport_size({"width": 420, "height": 640})
    studio.ask_for("wall", 400, "")
    studio.draw()
    expect(studio.error).to_contain_text("at least 400 wall tiles", ignore_case=True)
    expect(studio.error).to_be_in_viewport(ratio=1)
    assert studio.page.evaluate("document.documentElement.scrollWidth") <= 420
    studio.type("least wall", "40")
    expect(studio.error).to_be_hidden()


def test_a_wrong_number_is_explained_in_plain_words(studio):
    studio.ask_for("floor", 30, 20)
    studio.press("Enter")
    expect(studio.error).to_have_text('"most floor" must be a whole number of 30 or more.')
    studio.click("Reset all")
    studio.page.get_by_text("More", exact=True).click()
    for label, number in ("seed", "1.5"), ("steps", "1e30"), ("entrance gap", "1e30"):
        studio.type(label, number)
        studio.draw()
        expect(studio.error).to_contain_text("whole number")
        studio.type(label, "")
