from playwright.sync_api import expect

from tests.browser.harness import Server


def start(page, address):
    page.goto(f"{address}/mock-exam")
    page.get_by_label("Questions", exact=True).fill("3")
    page.get_by_role("button", name="Start the clock").click()
    arrive(page, 1)


def arrive(page, position):
    expect(page.get_by_role("heading", name=f"Question {position} of 3")).to_be_visible()
    page.wait_for_load_state()


def choice(page, at):
    return page.get_by_role("radio").nth(at)


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def slow_second_tab(page):
    """A page that takes a minute to load puts the server's clock a minute too early."""
    other = second_tab(page)
    other.evaluate("() => { const now = Date.now; Date.now = () => now() - 60_000; }")
    return other


def expect_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def test_an_exam_is_sat_by_keyboard_across_a_reload(page, address):
    start(page, address)
    page.keyboard.press("c")
    page.keyboard.press("m")
    expect_saved(page)
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(choice(page, 2)).to_be_checked()
    expect(page.get_by_role("button", name="Question 1 , answered, flagged")).to_be_visible()
    expect(page.locator("[data-outcome]")).to_have_count(0)
    page.keyboard.press("n")
    arrive(page, 2)
    page.keyboard.press("a")
    page.keyboard.press("n")
    arrive(page, 3)
    page.get_by_role("button", name="Finish").press("Enter")
    expect(page.get_by_text("You have not answered question 3.")).to_be_visible()
    page.get_by_role("button", name="Hand in").press("Enter")
    expect(page.get_by_text("left 1 question unanswered")).to_be_visible()
    expect(page.locator("summary .links .tag")).to_have_count(3)
    row, score = (page.locator(it).first.bounding_box() for it in (".by-outcome > li", ".count"))
    assert abs(row["x"] + row["width"] - score["x"] - score["width"]) < 2
    page.get_by_role("link", name="Practise what I missed").last.click()
    expect(page.get_by_role("button", name="Show the solution")).to_be_visible()


def test_a_second_tab_follows_the_first(page, address):
    start(page, address)
    other = second_tab(page)
    choice(page, 1).check()
    expect(choice(other, 1)).to_be_checked()
    choice(other, 4).check()
    expect(choice(page, 4)).to_be_checked()


def test_a_later_choice_wins_in_a_tab_that_was_slow_to_load(page, address):
    start(page, address)
    other = slow_second_tab(page)
    choice(page, 1).check()
    expect(choice(other, 1)).to_be_checked()
    choice(other, 4).click()
    expect(choice(page, 4)).to_be_checked()


def test_a_later_choice_wins_over_one_that_another_tab_has_in_flight(page, address):
    start(page, address)
    other, held = slow_second_tab(page), []
    # The first tab sends its choice with a later stamp than the one that it stored.
    page.evaluate("""() => {
        const remember = Outbox.prototype.remember;
        Outbox.prototype.remember = function (...change) {
            const known = this.clock;
            this.clock = { lead: known.lead - 5000, doubt: 5000 };
            remember.apply(this, change);
            this.clock = known;
        };
    }""")
    page.route(page.url, lambda route: held.append((route, route.fetch())), times=1)
    choice(page, 1).check()
    while not held:
        page.wait_for_timeout(20)
    other.wait_for_function("localStorage.length === 1")
    choice(other, 4).click()
    expect_saved(other)
    held[0][0].fulfill(response=held[0][1])
    expect_saved(page)
    other.reload()
    expect(choice(other, 4)).to_be_checked()
    expect(choice(page, 4)).to_be_checked()


def test_a_choice_made_offline_is_saved_even_after_the_tab_was_closed(page, address):
    start(page, address)
    context, question = page.context, page.url
    context.set_offline(True)
    choice(page, 3).check()
    expect(page.locator("#saving")).to_contain_text("Not saved yet")
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(question)
    expect(choice(page, 3)).to_be_checked()
    page.wait_for_function("localStorage.length === 0")
    page.reload()
    expect(choice(page, 3)).to_be_checked()


def test_a_loaded_paper_is_turned_offline_and_counts_after_its_end(page, site, clock):
    start(page, site)
    page.context.set_offline(True)
    for position in (1, 2, 3):
        arrive(page, position)
        choice(page, position).check()
        page.get_by_role("button", name="Next" if position < 3 else "Finish").click()
    expect(page.get_by_text("Every question has an answer.")).to_be_visible()
    page.go_back()
    page.go_back()
    arrive(page, 2)
    expect(choice(page, 2)).to_be_checked()
    context = page.context
    page.close()
    clock.advance(hours=1)
    context.set_offline(False)
    page = context.new_page()
    page.goto(f"{site}/mock-exam/1")
    expect(page.get_by_text("You used 18:00 of 18:00. ")).to_be_visible()
    expect(page.locator("summary .tag", has_text="blank")).to_have_count(0)


def test_two_devices_keep_their_order_even_if_one_was_slow_to_load(new_page, address):
    laptop, phone = new_page(), new_page()
    start(laptop, address)
    phone.context.add_cookies(laptop.context.cookies())

    def slowly(route):
        reply = route.fetch()
        laptop.wait_for_timeout(3_000)
        route.fulfill(response=reply)

    phone.route(laptop.url, slowly, times=1)
    phone.route("**/clock", lambda route: route.abort())
    phone.goto(laptop.url)
    choice(laptop, 1).check()
    expect_saved(laptop)
    laptop.wait_for_timeout(300)
    choice(phone, 4).check()
    phone.unroute_all()
    expect_saved(phone)
    laptop.reload()
    expect(choice(laptop, 4)).to_be_checked()

    phone.context.set_offline(True)
    choice(phone, 0).check()
    laptop.wait_for_timeout(300)
    choice(laptop, 2).check()
    expect_saved(laptop)
    phone.context.set_offline(False)
    expect(choice(phone, 2)).to_be_checked()


def test_a_choice_made_while_the_server_is_down_is_saved_when_it_is_back(page, tmp_path):
    with Server(tmp_path) as server:
        start(page, server.address)
        server.kill()
        choice(page, 0).check()
        expect(page.locator("#saving")).to_contain_text("Not saved yet")
        server.start()
        expect_saved(page)
        page.evaluate("localStorage.clear()")
        page.reload()
        expect(choice(page, 0)).to_be_checked()


def test_a_reply_that_ends_after_its_headers_does_not_count_as_saved(page, address):
    start(page, address)
    page.route(page.url, lambda route: route.fulfill(status=200, body=""), times=1)
    choice(page, 2).check()
    expect(page.locator("#saving")).to_contain_text("Not saved yet")
    expect_saved(page)
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(choice(page, 2)).to_be_checked()


def test_an_exam_works_without_scripts(new_page, address):
    page = new_page(java_script_enabled=False)
    start(page, address)
    choice(page, 1).check()
    page.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Previous").click()
    arrive(page, 1)
    expect(choice(page, 1)).to_be_checked()


def test_the_page_hands_in_when_the_servers_time_is_up(page, site, clock):
    page.clock.install()
    start(page, site)
    choice(page, 1).check()
    expect_saved(page)
    clock.advance(minutes=19)
    page.clock.run_for(61_000)
    expect(page.get_by_text("left 2 questions unanswered")).to_be_visible()
