"""Who may reach the lab. Every request goes to the test's own server; only the headers vary."""

import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from pondlife.lab.server.serve import listen
from tests.lab.harness import PATIENCE, Client, Lab


def get(url, **headers):
    return httpx.get(url, headers={name.replace("_", "-"): value for name, value in headers.items()}, trust_env=False)


def test_only_the_labs_own_host_and_origin_are_served(lab):
    api = f"{lab.url}/api/declarations"
    for host in (f"localhost:{lab.port}", "127.0.0.1:9000", "[::1]"):
        assert get(api, host=host, origin=f"http://{host}").status_code == 200
    for host in ("elsewhere.test", "localhost.elsewhere.test", "127.0.0.1.elsewhere.test", "a@localhost", ""):
        assert get(lab.url, host=host).status_code == 403
    for origin in ("http://elsewhere.test", f"http://127.0.0.1:{lab.port + 1}", "null"):
        assert get(api, origin=origin).status_code == 403
        with pytest.raises(InvalidStatus):
            Client(lab.url, origin=origin)
    assert len(lab.worlds) == 0


def test_another_site_may_link_to_the_page_but_not_fetch_from_it(lab):
    assert get(lab.url, sec_fetch_site="cross-site").status_code == 200
    assert get(f"{lab.url}/api/declarations", sec_fetch_site="same-site").status_code == 403


def test_the_page_is_confined_and_only_its_own_files_are_served(lab):
    policy = get(lab.url).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert get(f"{lab.url}/static/js/main.js").headers["content-type"].startswith("text/javascript")
    assert get(f"{lab.url}/static/%2e%2e/app.py").status_code == 404


def test_a_token_is_needed_everywhere_and_leaves_the_address():
    lab = Lab(token="sesame")
    try:
        for path in ("/", "/?token=guess", "/?token=%C3%A9", "/static/js/main.js", "/api/declarations"):
            assert get(lab.url + path).status_code == 403
        with pytest.raises(InvalidStatus):
            Client(lab.url)
        entry = get(f"{lab.url}/?token=sesame")
        assert (entry.status_code, entry.headers["location"]) == (303, "/")
        assert "httponly" in entry.headers["set-cookie"].lower()
        cookie = entry.headers["set-cookie"].partition(";")[0]
        assert get(lab.url, cookie=cookie).status_code == 200
        assert get(lab.url, cookie=cookie, origin="http://elsewhere.test").status_code == 403
        client = Client(lab.url, additional_headers={"Cookie": cookie})
        assert "sesame" not in client.do("share")["text"]
        client.close()
    finally:
        lab.stop()


def test_small_replies_are_not_held_back():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_steps_round_a_busy_port_and_stops_cleanly():
    with listen("127.0.0.1", 0) as busy:
        port = busy.getsockname()[1]
        command = [sys.executable, "-m", "pondlife", "lab", "--no-browser", "--port", str(port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            try:
                url, chosen = re.search(r"(http://127\.0\.0\.1:(\d+))/$", process.stdout.readline()).groups()
                assert int(chosen) != port
                assert "<title>Pondlife" in httpx.get(url, timeout=PATIENCE, trust_env=False).text
            finally:
                process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("", 0)
