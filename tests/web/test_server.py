"""The command, and each guard, over plain HTTP."""

import io
import socket
import subprocess
import sys
from zipfile import ZipFile

import pytest

from regnal.web.application import LARGEST_REQUEST
from regnal.web.server import network_addresses
from tests.helpers import ARGUING, regnal

GAME = "/play/test"


@pytest.fixture
def server(game, serve):
    game.type("The ice leaves the fens.", "/note Ode has promised her help.")
    return serve("test")


def send(server, line, **headers):
    version = server.data(f"{GAME}/stamp")["version"]
    return server.request(f"{GAME}/line", {"line": line, "version": version}, **headers)


def test_ctrl_c_stops_it_cleanly_and_frees_the_campaign(server, tmp_path):
    assert "already being played" in regnal(tmp_path, "play", "test").stderr
    assert server.stop() == "Ctrl-C stops it.\nStopped. Everything is saved.\n"
    assert server.process.returncode == 0
    assert regnal(tmp_path, "play", "test").returncode == 0


def test_quit_frees_the_campaign_and_a_forgotten_tab_does_not_take_it_back(server, tmp_path):
    send(server, "/quit")
    assert server.request(f"{GAME}/stamp").status == 410
    assert regnal(tmp_path, "play", "test").returncode == 0


def test_a_campaign_open_in_a_terminal_is_refused(game, serve, tmp_path):
    with game.folder.locked():
        assert "already being played" in regnal(tmp_path, "serve", "test", "--port", 0).stderr
        assert "already being played" in serve().data(f"{GAME}/open", {})["refusal"]


def test_a_port_in_use_is_refused(server, tmp_path):
    refused = regnal(tmp_path, "serve", "--port", server.port, "--no-open")
    assert f"Port {server.port} is taken" in refused.stderr


def test_no_other_command_imports_the_server():
    code = (
        "import sys, typer, regnal.cli.app as cli;"
        "list(typer.main.get_command(cli.app).commands.values()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "regnal.cli.serving" in loaded
    assert not {"regnal.web", "flask", "waitress", "segno", "webbrowser"} & set(loaded)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the kernel's table of sockets")
def test_it_listens_beyond_this_machine_only_with_lan(serve):
    local, lan = serve(), serve("--lan")
    with open("/proc/net/tcp") as sockets:  # noqa: PTH123
        listening = [line.split()[1] for line in sockets if line.split()[3] == "0A"]
    assert f"0100007F:{local.port:04X}" in listening
    assert f"00000000:{lan.port:04X}" in listening
    for address in network_addresses():
        assert lan.request("/", Host=f"{address}:{lan.port}").status == 200
        assert local.request("/", Host=f"{address}:{local.port}").status == 400
    printed = lan.stop()
    assert "plain HTTP" in printed
    assert ("█" in printed and lan.key in printed) == bool(network_addresses())


@pytest.mark.parametrize("cookie", ["", "regnal-{port}=wrong", "regnal-1={key}"])
def test_every_request_needs_the_key(server, game, cookie):
    cookie, before = cookie.format(port=server.port, key=server.key), game.files()
    for path in ("/", "/?key=%C3%A9", "/static/play.js", "/nowhere", f"{GAME}/", f"{GAME}/view"):
        assert server.request(path, Cookie=cookie).status == 403
    assert send(server, "More.", Cookie=cookie).status == 403
    assert game.files() == before


def test_the_first_visit_turns_the_key_into_a_cookie(server, serve):
    response = server.request(f"/?key={server.key}", Cookie="")
    cookie = response.getheader("Set-Cookie")
    assert cookie.startswith(f"regnal-{server.port}={server.key};")
    assert "HttpOnly" in cookie and "SameSite=" in cookie
    assert response.getheader("Location") == "/"
    assert serve().key != server.key


def test_an_unknown_host_is_refused(server):
    assert server.request("/campaigns", Host=f"localhost:{server.port}").status == 200
    for host in (f"elsewhere.invalid:{server.port}", "localhost", ""):
        assert server.request("/campaigns", Host=host).status == 400


def test_a_write_from_another_origin_is_refused(server, game):
    for headers in (
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site", "Origin": server.origin},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert send(server, "Forged.", **headers).status == 403
    assert "Forged" not in game.journal
    assert send(server, "One.", Origin=server.origin).status == 200
    assert send(server, "Two.", Sec_Fetch_Site="same-origin").status == 200


def test_every_answer_has_a_strict_policy(server):
    for path in ("/campaigns", f"{GAME}/", f"{GAME}/view", "/static/play.js", "/nowhere"):
        policy = server.request(path).getheader("Content-Security-Policy")
        assert "default-src 'none'" in policy and "unsafe" not in policy


def test_an_oversized_request_is_refused_before_it_is_read(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        head = f"POST {GAME}/line HTTP/1.1\r\nContent-Length: {LARGEST_REQUEST + 1}\r\n\r\n"
        connection.sendall(head.encode())
        assert b" 413 " in connection.recv(100)
    assert b"100,000 characters" in send(server, "x" * 100_001).data


@pytest.mark.parametrize(
    "body", [b"", b"\xff", b"[]", b'{"line": "x"}', b'{"line": "\\ud800", "version": ""}']
)
def test_a_malformed_line_is_refused_and_play_goes_on(server, body):
    assert server.request(f"{GAME}/line", body).status == 400
    assert send(server, "More.").status == 200


def test_no_request_names_a_path(server, game, tmp_path):
    (tmp_path / "private.png").write_bytes(b"private")
    (game.folder.path / "ford.png").write_bytes(b"ford")
    shown = send(server, "![a](../../private.png) ![b](ford.png)").data
    assert b"private.png" not in shown.partition(b'"journal"')[2].partition(b'"map"')[0]
    assert server.request(f"{GAME}/picture/ford.png").data == b"ford"
    for path in ("/play/../", "/play/%2e%2e/", f"{GAME}/picture/..%2f..%2fprivate.png"):
        assert server.request(path).status == 404
    assert server.request("/static/..%2fguards.py").status == 404
    assert server.request(f"{GAME}/page", {"session": 9, "text": "", "digest": ""}).status == 404
    form = {"Content_Type": "application/x-www-form-urlencoded"}
    begun = server.request("/campaigns", "start=blank&name=../../Out", **form)
    assert begun.getheader("Location") == "/play/out/"


def test_edit_starts_no_program(game, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("VISUAL", f"touch {tmp_path / 'started'}")
    assert b"digest" in send(serve("test"), "/edit").data
    assert not (tmp_path / "started").exists()


def test_an_edit_keeps_the_files_line_ends(server, game):
    game.page.write_bytes(b"\xef\xbb\xbfOne.\r\n\r\nTwo.\r\n")
    version = server.data(f"{GAME}/stamp")["version"]
    edit = server.data(f"{GAME}/line", {"line": "/edit", "version": version})["edit"]
    server.request(f"{GAME}/page", {**edit, "text": edit["text"].replace("Two", "Three")})
    assert game.page.read_bytes() == b"\xef\xbb\xbfOne.\r\n\r\nThree.\r\n"


def test_a_line_sent_twice_is_played_once_even_across_a_restart(game, serve):
    game.type(*ARGUING[:-1], "Seize Greyford")
    server = serve("test")
    line = {"line": "2", "version": server.data(f"{GAME}/stamp")["version"]}
    assert server.request(f"{GAME}/line", line).status == 200
    played = game.files()
    assert "attempt" in server.data(f"{GAME}/line", line)["view"]["parts"]["question"]
    server.stop()
    assert serve("test").request(f"{GAME}/line", line).status == 409
    assert game.files() == played


def test_a_download_of_many_files_is_a_zip_with_no_private_note(server):
    site = ZipFile(io.BytesIO(server.request(f"{GAME}/download", {"format": "site"}).data))
    words = b"".join(map(site.read, site.namelist()))
    assert "site/index.html" in site.namelist()
    assert b"The ice leaves" in words and b"promised" not in words
