"""The page, in headless Chromium. To keep screenshots, name a folder in SCREENSHOTS."""

import asyncio
import os
import shutil
import subprocess
import threading
import tomllib
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from classes import ESCAPE, LESSONS, PATIENCE, Class, Shown, eventually

from perceptron_lab.saved.loading import load

playwright = pytest.importorskip("playwright.sync_api")
if not (CHROMIUM := shutil.which("chromium") or shutil.which("chromium-browser")):
    pytest.skip("needs Chromium", allow_module_level=True)

OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {
    "viewport": {"width": 390, "height": 664},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}
MARKUP = "<img src=x onerror=alert(1)>"


class Tab(Shown):
    def __init__(self, context, url):
        self.page, self.faults, self.requested = context.new_page(), [], []
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("request", lambda request: self.requested.append(request.url))
        self.page.goto(url)

    @property
    def lines(self):
        return [row.rstrip() for row in self.page.locator("#screen > div").all_text_contents()]

    def type(self, keys):
        self.page.keyboard.type(keys)
        return self

    def tap(self, label):
        self.page.get_by_role("button", name=label, exact=True).tap()
        return self

    def check_fit(self, name):
        """The frame is all in view, and every row is as wide as its cells."""
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder) / f"{name}.png")
        screen, window = (self.page.locator(each).bounding_box() for each in ("#screen", "#window"))
        assert screen["width"] <= window["width"] + 1 and screen["height"] <= window["height"] + 1
        ends = self.page.locator("#screen > div > span:last-child").evaluate_all(
            "runs => runs.map(run => run.getBoundingClientRect().right)"
        )
        assert max(ends) - min(ends) < 2 and not self.faults
        return self


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield (browser := driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE))
        browser.close()


@pytest.fixture
def device(browser):
    yield lambda kind: browser.new_context(**kind, ignore_https_errors=True)
    for context in browser.contexts:
        context.close()


@contextmanager
def proxy(port):
    """It serves the class under /class, by another host's name. `cut` drops its connections."""
    loop, writers = asyncio.new_event_loop(), []

    async def carry(source, sink):
        with suppress(ConnectionError):
            while data := await source.read(1 << 16):
                data = data.replace(b"GET /class/", b"GET /")
                sink.write(data.replace(b"\nHost:", b"\nHost: inner\r\nX-Forwarded-Host:"))
        sink.close()

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        writers.extend([writer, far_writer])
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    def cut():
        while writers:
            loop.call_soon_threadsafe(writers.pop().transport.abort)

    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(relay, "127.0.0.1", 0)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    try:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/class", cut
    finally:
        cut()
        loop.call_soon_threadsafe(server.close)


def test_a_laptop_follows_copies_saves_and_comes_back(tmp_path, device):
    (tmp_path / "t.csv").write_text(f"{MARKUP},名前,f\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n", "utf-8")
    with Class(tmp_path, "t.csv") as room, proxy(room.web_port) as (site, cut):
        laptop = device(LAPTOP)
        tab = Tab(laptop, f"{site}/")
        tab.page.get_by_label("The class's code").fill(room.code)
        tab.page.get_by_role("button", name="Join", exact=True).click()
        room.teacher.shows("1 following").type("    ")
        tab.at(4).shows("Following", "<img").check_fit("laptop")
        tab.type("t").shows("Your own copy").type("a0.25\n ").shows("α = 0.25").at(5)
        tab.page.get_by_text("space", exact=True).click()
        with tab.at(6).page.expect_download() as download:
            tab.type("S")
        saved = load(tomllib.loads(download.value.path().read_text("utf-8")))
        assert (saved.step, saved.experiment.edits[0].values) == (6, (0.25,))

        tab.page.reload()
        tab.shows("Your own copy", "α = 0.25").at(6)
        cut()
        eventually(lambda: "step 7" in tab.type("g7\n"))
        Tab(laptop, f"{site}/{room.code}").shows("Following").page.close()  # a seat of its own
        room.teacher.shows("0 following · 1 on their own").type("qy")
        with tab.page.expect_download():
            tab.page.get_by_role("button", name="Download my experiment").click()
        assert not tab.page.locator("img").count()
        assert all(url.startswith((site, "blob:")) for url in tab.requested)


def test_a_phone_answers_and_steps_with_buttons_over_https(tmp_path, device):
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout k -out c"
    subprocess.run(making.split(), cwd=tmp_path, check=True, capture_output=True)
    with Class(tmp_path, "and", "--certificate", "c", "--key", "k") as room:
        assert room.url.startswith("https:") and b"not encrypted" not in room.teacher.output
        tab = Tab(device(PHONE), room.url)
        room.teacher.type("    ")
        tab.at(4).shows("Plot", "Log").check_fit("phone")

        room.teacher.type("P")
        tab.shows("Row 1 is next").tap("moves away").shows("You said 3").check_fit("phone-question")
        assert tab.page.get_by_role("button", pressed=True).bounding_box()["height"] >= 44
        room.teacher.type(" ")
        tab.shows("✓ Right.").check_fit("phone-tally")

        room.teacher.type(f"Qn{MARKUP}\r-0.5\r")
        tab.shows(MARKUP).page.get_by_placeholder("Your answer:").fill("-1/2")
        tab.tap("Send").shows("You said -1/2").check_fit("phone-number")
        room.teacher.type(" ").shows("1 ✓ -0.5").type(ESCAPE)

        tab.tap("My copy").shows("Your own copy").tap("Step").at(6).check_fit("phone-copy")
        tab.tap("Teacher").shows("Following").at(5)
        room.teacher.type(f"O\x15{LESSONS / 'format-1.toml'}\r")
        tab.shows("Lesson · 1/").tap("My copy").shows("Your own copy").check_fit("phone-lesson")
        tab.page.set_viewport_size({"width": 750, "height": 340})
        eventually(lambda: len(tab.lines[2]) > 60)
        tab.check_fit("phone-sideways")
