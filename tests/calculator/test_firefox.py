"""The figures in Firefox, which Playwright cannot drive.

A second page opens the calculator in a frame, uses it, and posts what it showed to this test.
"""

import json
import os
import queue
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from exact import Shoe
from tests.calculator.test_figures import CATALOGUE
from tests.calculator.visitor import IN_BROWSER, coup_figures, library_figures, shuffled

pytestmark = IN_BROWSER

DRIVER = """<!doctype html><iframe width="1200" height="900" src="calculator.html"></iframe>
<script>
onload = async () => {
    const page = frames[0];
    const seen = [];
    try {
        for (const [address, taps] of VISITS) {
            await new Promise((done) => {
                page.addEventListener("hashchange", done, { once: true });
                page.location.hash = address;
            });
            for (const card of taps) page.document.querySelector(`[data-card="${card}"]`).click();
            const figures = [...page.document.querySelectorAll("[data-figure][data-exact]")];
            seen.push(Object.fromEntries(figures.map((x) => [x.dataset.figure, x.dataset.exact])));
        }
    } catch (error) {
        seen.push(String(error));
    }
    fetch("/", { method: "POST", body: JSON.stringify(seen) });
};
</script>"""

# With these, Firefox looks up no name and starts none of its own traffic.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
    "browser.aboutwelcome.enabled": False,
    "browser.newtabpage.enabled": False,
    "dom.push.connection.enabled": False,
}


def find_firefox():
    """The one that EXACT_TEST_FIREFOX names, which must then start; or else any on the PATH."""
    named = os.environ.get("EXACT_TEST_FIREFOX")
    return named or shutil.which("firefox-esr") or shutil.which("firefox")


def shown_in_firefox(page, folder, visits):
    reports = queue.Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    shutil.copy(page, folder / "calculator.html")
    (folder / "index.html").write_text(DRIVER.replace("VISITS", json.dumps(visits)))
    profile = folder / "profile"
    profile.mkdir()
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        command = [find_firefox(), "--headless", "--no-remote", "--profile", profile, address]
        with subprocess.Popen(command, env=os.environ | {"HOME": str(folder)}) as firefox:
            try:
                return reports.get(timeout=180)
            finally:
                firefox.terminate()
                server.shutdown()


@pytest.mark.skipif(not find_firefox(), reason="Install Firefox, or set EXACT_TEST_FIREFOX.")
def test_firefox_shows_the_librarys_figures(usual_file, tmp_path):
    gone = shuffled(8)[:300]
    huge = Shoe.decks(10**6)
    visits = [
        (f"decks=8&gone={','.join(gone)}&bets={','.join(CATALOGUE)}", ""),
        ("decks=8", "2K34"),
        ("decks=1000000&gone=(0,?)", "5"),
        ("decks=inf", ""),
        ("shoe=TTT9", ""),
    ]
    first, *others = shown_in_firefox(usual_file, tmp_path, visits)
    next_coup = {name: figure for name, figure in first.items() if not name.startswith("coup:")}
    assert next_coup == library_figures(Shoe.decks(8).without(gone), CATALOGUE)
    assert others == [
        library_figures(Shoe.decks(8).without("2K34")) | coup_figures(Shoe.decks(8), "2 3", "K 4"),
        library_figures(huge.without("0 5")) | coup_figures(huge.without("0"), "5", ""),
        library_figures(Shoe.decks("inf")),
        library_figures(Shoe.parse("TTT9")),
    ]
