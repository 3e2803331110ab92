"""Whom the server answers, what it lets a page name, and how it starts and stops."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from tests.builder.games import TINY_ROCK, contents, own_preset, write
from toolkit import api
from toolkit.editor import routes, server
from toolkit.editor.workspace import Workspace


def send(editor, path, method="GET", body=None, **headers):
    """A path that starts with a slash is sent as it is, with no token."""
    address = urlsplit(editor.address)
    connection = http.client.HTTPConnection(address.netloc)
    try:
        connection.request(method, path if path.startswith("/") else address.path + path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode(errors="replace"), reply.headers
    finally:
        connection.close()


def job(editor, which, **ask):
    return [json.loads(line) for line in send(editor, f"jobs/{which}", "POST", json.dumps(ask))[1].splitlines()]


def error_of(editor, which, **ask):
    return job(editor, which, **ask)[-1]["error"]["message"]


ROUTES = [
    "GET ",
    "GET main.js",
    "GET picture?preset=lake",
    "GET changes",
    "GET blobs/0",
    "PUT drops/a/b",
    "POST jobs/build",
]


def test_every_request_needs_the_token_a_loopback_host_and_our_own_origin(editor):
    address = urlsplit(editor.address)
    assert address.hostname == "127.0.0.1" and re.fullmatch("/[0-9a-f]{48}/", address.path)
    for method, path in (route.split(" ") for route in ROUTES):
        body = json.dumps({"preset": "lake"})
        for start in ("/", f"/{'0' * 48}/", f"{address.path[:-2]}/", f"/%C3%A9{address.path}"):
            assert send(editor, start + path, method, body)[0] == 403
        for host in ("game.example", f"127.0.0.1.game.example:{address.port}", ""):
            assert send(editor, path, method, body, Host=host)[0] == 403
        for origin in ("http://game.example", "null", f"http://127.0.0.1:{address.port + 1}"):
            assert send(editor, path, method, body, Origin=origin)[0] == 403
    assert list(contents()) == ["project.godot"]
    status, _, headers = send(editor, "main.js", Host="localhost:1", Origin="http://localhost:1")
    assert status == 200 and headers["content-type"].startswith("text/javascript")
    assert headers["content-security-policy"].startswith("default-src 'self';")


def test_it_serves_only_its_page(editor):
    for path in ("../routes.py", "..%2Froutes.py", "..%5Croutes.py", "types.d.ts", "project.godot", "blobs/0"):
        assert send(editor, path)[0] == 404


def test_a_page_names_only_the_projects_files(editor, tmp_path):
    api.noise(output=(private := tmp_path / "private.png"), size=8)
    other, file = write(tmp_path / "other.toml", 'extend = "lake"'), own_preset()
    for name in (str(other), "../other.toml", "shaderkit-presets/../../other.toml"):
        for which in ("look", "save", "save-as", "build"):
            assert "there is no preset" in error_of(editor, which, preset=name, name="copy")
    for path in (str(private), "../private.png", "..\\private.png"):
        assert "outside the project" in error_of(editor, "look", preset="lake", setting=path)
        for key, value in {"textures.albedo.image": path, "bake.occluders": [path]}.items():
            assert "outside the project" in error_of(editor, "save", preset="crag", changes={key: value})
    assert "earlier run" in error_of(editor, "look", preset="lake", setting="dropped:../private.png")
    assert "unknown key 'extend'" in error_of(editor, "look", preset="crag", changes={"extend": str(other)})

    send(editor, "drops/a/m.gltf", "PUT", json.dumps({"buffers": [{"uri": private.as_posix(), "byteLength": 8}]}))
    assert "m.gltf uses a file that lies outside" in error_of(editor, "sort", preset="crag", name="a")
    assert file.read_text() == TINY_ROCK

    write(file, TINY_ROCK + 'albedo.image = "../../private.png"\n')  # which its user may do
    assert job(editor, "look", preset="crag", changes={"textures.height.image": "../private.png"})[-1] == {"done": True}


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_does_not_lead_out_of_the_project(editor, tmp_path):
    api.noise(output=tmp_path / "private.png", size=8)
    Path("link.png").symlink_to(tmp_path / "private.png")
    assert "outside the project" in error_of(editor, "look", preset="lake", setting="link.png")


def test_uploads_are_limited_and_stay_in_their_folder(editor, monkeypatch):
    workspace = Workspace(Path(), Path("drops"))
    kept = [workspace.drop_path(name).as_posix() for name in ("a/../..\\b", "/C:b", "a/nul.png", "a/at 10:05.png")]
    assert kept == ["drops/a/._/.._b", "drops/_/C_b", "drops/a/_nul.png", "drops/a/at 10_05.png"]
    assert send(editor, "drops/a/" + "b" * 300, "PUT", "x")[0] == 400
    assert send(editor, "drops/a/big.png", "PUT", None, **{"Content-Length": str(1 << 40)})[:2] == (
        413,
        "big.png is larger than the limit of 512 MB.",
    )
    monkeypatch.setattr(routes, "MOST_FILE", 10)
    monkeypatch.setattr(routes, "MOST_DROPPED", 15)
    assert send(editor, "drops/a/big.png", "PUT", iter([b"x" * 8] * 2))[0] == 413  # with no length declared
    assert [send(editor, f"drops/a/{name}.png", "PUT", "x" * 8)[0] for name in ("big", "big", "b", "c")] == [
        204,
        400,
        204,
        413,
    ]
    assert send(editor, "jobs/look", "POST", None, **{"Content-Length": str(2 << 20)})[0] == 413


@pytest.mark.parametrize("body", ["", "[]", '{"preset": 1}', '{"changes": []}', '{"answers": [{}]}', '{"file": ""}'])
def test_a_malformed_request_is_refused(editor, body):
    assert send(editor, "jobs/build", "POST", body)[0] == 400


def test_a_large_recipe_comes_roughly_first_and_a_bake_reports_its_progress(editor):
    own_preset(
        text=TINY_ROCK.replace("stone.size = 16", "stone.size = 300")
        + '[bake]\nshape = "boulder"\nsize = 200\nrays = 8'
    )
    events = job(editor, "look", preset="crag")
    stages = [event["stage"] for event in events if "stage" in event]
    sides = [[stage["textures"][name]["sizes"][0][0] for name in ("albedo", "snow_mask")] for stage in stages]
    assert sides == [[256, 192], [300, 200]]
    assert any(
        one["label"] == "bake" and 0 < one["share"] < 1 for one in (e["progress"] for e in events if "progress" in e)
    )
    again = job(editor, "look", preset="crag", changes={"snow_amount": 1})
    assert [next(iter(event)) for event in again] == ["look", "stage", "done"]


def test_the_port(game, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(server, "USUAL_PORT", port := taken.getsockname()[1])
        with pytest.raises(api.ShaderkitError, match="it is in use"):
            api.edit(port=port, browser=False)
        with api.edit(browser=False) as editor:
            assert urlsplit(editor.address).port != port and send(editor, "")[0] == 200
    with api.edit(browser=False) as editor:
        assert urlsplit(editor.address).port == port
    with pytest.raises(ConnectionRefusedError):
        send(editor, "")
    for arguments, cause in {("lakke", 0): "Did you mean 'lake'", ("lake", 70000): "0 to 65535"}.items():
        with pytest.raises(api.ShaderkitError, match=cause):
            api.edit(arguments[0], port=arguments[1], browser=False)


def test_the_browser_is_opened_with_no_token_on_its_command_line(game, monkeypatch):
    opened, called = [], threading.Event()
    monkeypatch.setattr(webbrowser, "open", lambda address: (opened.append(address), called.set()))
    with api.edit(write("looks/my pond.toml", 'extend = "lake"'), port=0) as editor:
        assert called.wait(60) and editor.address.endswith("/#looks%2Fmy%20pond.toml")
        page = Path(url2pathname(urlsplit(opened[0]).path))
        assert urlsplit(editor.address).path not in opened[0] and editor.address in page.read_text()
        assert os.name == "nt" or page.parent.stat().st_mode & 0o077 == 0
        send(editor, "")
        assert not page.parent.exists()


@pytest.mark.skipif(os.name == "nt", reason="it sends a signal")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_command_prints_its_address_and_clears_up(game, tmp_path, stop):
    (temporary := tmp_path / "temporary").mkdir()
    command = sys.executable, "-m", "toolkit", "edit", "--port", "0", "--no-browser"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}, **pipes) as process:
        editor = api.Editor(process.stdout.readline().split()[-1], process.kill)
        with editor:
            assert send(editor, "drops/a/b.png", "PUT", "x")[0] == 204 and contents(temporary)
            address = urlsplit(editor.address)
            (watching := http.client.HTTPConnection(address.netloc)).request("GET", address.path + "changes")
            assert watching.getresponse().status == 200
            process.send_signal(stop)
            assert (process.communicate(timeout=60)[1], process.returncode) == ("", 0)
    assert not any(temporary.iterdir())
