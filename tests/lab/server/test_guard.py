"""Who may reach the lab. Every request goes to the test's own server; only the headers vary."""

import mimetypes
from pathlib import Path

import httpx
import pytest
from starlette.routing import Route
from websockets.exceptions import ConnectionClosedError, InvalidStatus

import pondlife.lab
from pondlife.lab.server.access import owner_token
from tests.lab.harness import Client, Lab


def get(url, **headers):
    headers = {"authorization": f"Bearer {owner_token()}"} | headers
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


def test_no_file_is_served_as_the_type_that_the_system_gives_it(lab):
    static = Path(pondlife.lab.__file__).with_name("static")
    types = {".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml"}
    files = [path for path in static.rglob("*.*") if path.suffix != ".ts"]  # type declarations never reach a browser
    for path in files:
        mimetypes.add_type("text/plain", path.suffix)
    lab.stop()
    lab.start()
    for path in files:
        served = lab.http.get(f"/static/{path.relative_to(static).as_posix()}")
        assert served.headers["content-type"].partition(";")[0] == types[path.suffix]
    assert lab.http.get("/").headers["content-type"].startswith("text/html")


def test_all_but_the_pages_own_files_needs_the_token(lab, join):
    world = join().world
    routes = [route for route in lab.app.routes if isinstance(route, Route) and route.path.startswith("/api/")]
    assert len(routes) > 5
    with httpx.Client(base_url=lab.url, trust_env=False) as stranger:
        for wrong in ("", "guess", "é", lab.token[:-1], lab.token + "0"):
            for route in routes:
                path = route.path_format.format_map(dict.fromkeys(route.param_convertors, world))
                for method in route.methods:
                    assert stranger.request(method, path, params={"token": wrong}).status_code == 401
            refusal = stranger.get("/api/declarations", headers={"Authorization": f"Bearer {wrong}".strip().encode()})
            assert (refusal.status_code, "Open the address" in refusal.text) == (401, True)
            with pytest.raises(ConnectionClosedError, match=r"4401.*Open the address"):
                join(token=wrong).receive()
        assert stranger.get("/static/%2e%2e/api/declarations").status_code == 404
    assert len(lab.worlds) == 1


def test_the_token_is_never_handed_out(lab, join):
    for address in (lab.link(), lab.url, lab.link("/api/declarations")):
        response = httpx.get(address, trust_env=False)
        assert response.status_code == 200
        assert "set-cookie" not in response.headers
        assert lab.token not in f"{response.headers.raw} {response.text}"
    assert lab.token not in join().do("share")["text"]


def test_a_lab_on_the_network_answers_to_any_name_but_only_with_the_token():
    lab = Lab(any_host=True)
    try:
        api = f"{lab.url}/api/declarations"
        assert get(api, host="bench.test").status_code == 200
        assert get(api, host="bench.test", authorization="").status_code == 401
        assert get(api, host="bench.test", origin="http://elsewhere.test").status_code == 403
    finally:
        lab.stop()
