"""The command, and each guard, over plain HTTP."""

import io
import json
import mimetypes
import socket
import subprocess
import sys
from zipfile import ZipFile

import pytest

from regnal.export.maps.own_picture import LARGEST_FILE
from regnal.storage.folder import Home
from regnal.web.games import OpenGames
from regnal.web.server import LARGEST_REQUEST, application, network_addresses
from tests.helpers import ARGUING, Game, regnal
from tests.maps import painted

GAME = "/play/test"
FORM = {"Content_Type": "application/x-www-form-urlencoded"}


@pytest.fixture
def server(game, serve):
    game.type("The ice leaves the fens.", "/note Ode has promised her help.")
    return serve("test")


def position(server):
    return server.data(f"{GAME}/view", {})["view"]["position"]


def send(server, line, **headers):
    return server.request(f"{GAME}/line", {"line": line, "position": position(server)}, **headers)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_ctrl_c_stops_it_cleanly_and_frees_the_campaign(server, tmp_path):
    assert "already being played" in regnal(tmp_path, "play", "test").stderr
    assert server.stop() == "Ctrl-C stops it.\nStopped. Everything is saved.\n"
    assert server.process.exitcode == 0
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
    assert "regnal.cli.play" in loaded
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
    for path in ("/", "/?key=%C3%A9", "/static/play.js", "/nowhere", f"{GAME}/", f"{GAME}/lines"):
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
    for path in ("/campaigns", f"{GAME}/", f"{GAME}/lines", "/static/play.js", "/nowhere"):
        policy = server.request(path).getheader("Content-Security-Policy")
        assert "default-src 'none'" in policy and "unsafe" not in policy


def test_an_oversized_request_is_refused_before_it_is_read(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        head = f"POST {GAME}/line HTTP/1.1\r\nContent-Length: {LARGEST_REQUEST + 1}\r\n\r\n"
        connection.sendall(head.encode())
        assert b" 413 " in connection.recv(100)
    assert b"100,000 characters" in send(server, "x" * 100_001).data


def test_only_a_map_may_be_larger(server, game):
    picture = painted() + bytes(LARGEST_REQUEST)
    name = server.data(f"{GAME}/own-map", picture)["file"]
    assert (game.folder.path / name).read_bytes() == picture
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        head = f"POST {GAME}/own-map HTTP/1.1\r\nContent-Length: {LARGEST_FILE + 1}\r\n\r\n"
        connection.sendall(head.encode())
        assert b" 413 " in connection.recv(100)


def test_a_wrong_length_of_saga_makes_no_campaign(serve, tmp_path):
    refused = serve().request("/campaigns", "start=saga&turns=0", **FORM)
    assert b"from 1 to 100" in refused.data and not list(tmp_path.glob("journals/*"))


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b'{"line": "x"}', b'{"line": "\\ud800"}'])
def test_a_malformed_line_is_refused_and_play_goes_on(server, body):
    assert server.request(f"{GAME}/line", body).status == 400
    assert send(server, "More.").status == 200


def test_no_request_names_a_path(server, game, tmp_path):
    (tmp_path / "private.png").write_bytes(b"private")
    (game.folder.path / "ford.png").write_bytes(b"ford")
    shown = send(server, "![a](../../private.png) ![b](ford.png)").data
    assert b"private.png" not in shown.partition(b'"journal"')[2].partition(b'"map"')[0]
    assert server.request(f"{GAME}/picture/ford.png").data == b"ford"
    for path in ("/play/../", "/play/%2e%2e/"):
        assert server.request(path).getheader("Location").startswith("/campaigns")
    assert server.request(f"{GAME}/picture/..%2f..%2fprivate.png").status == 404
    assert server.request("/static/..%2fguards.py").status == 404
    assert server.request(f"{GAME}/page/9", {"key": "", "text": ""}).status == 404
    begun = server.request("/campaigns", "start=own&name=../../Out", **FORM)
    assert begun.getheader("Location") == "/play/out/"


def test_edit_starts_no_program(game, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("VISUAL", f"touch {tmp_path / 'started'}")
    assert json.loads(send(serve("test"), "/edit").data)["sheet"] == ["session", 1]
    assert not (tmp_path / "started").exists()


def test_an_edit_keeps_the_files_line_ends(server, game):
    game.page.write_bytes(b"\xef\xbb\xbfOne.\r\n\r\nTwo.\r\n")
    last = server.data(f"{GAME}/view", {})["view"]["journal"][-1]
    server.request(f"{GAME}/page/1", {"key": last["key"], "text": "Three."})
    assert game.page.read_bytes() == b"\xef\xbb\xbfOne.\r\n\r\nThree.\r\n"


def test_a_line_sent_twice_is_played_once_even_across_a_restart(game, serve):
    game.type(*ARGUING[:-1], "Seize Greyford")
    server = serve("test")
    line = {"line": "2", "position": position(server)}
    assert server.request(f"{GAME}/line", line).status == 200
    played = game.files()
    assert server.data(f"{GAME}/line", line)["fate"]["played"]
    server.stop()
    server = serve("test")
    assert server.data(f"{GAME}/line", line)["fate"]["played"]
    assert server.request(f"{GAME}/line", {**line, "line": "3"}).status == 409
    assert game.files() == played


@pytest.mark.parametrize("line", ["/session Thaw", "The first words after a long break."])
def test_a_line_that_began_a_session_is_known_to_have_been_played(serve, tmp_path, line):
    Game(tmp_path).type("Months ago.")
    server = serve("test")
    sent = {"line": line, "position": position(server)}
    assert server.data(f"{GAME}/line", sent)["view"]["position"]["session"] == 2
    assert server.data(f"{GAME}/view", {"unsettled": [sent]})["fates"][0]["played"]


def test_a_form_sent_twice_begins_one_campaign(serve, tmp_path):
    server = serve()
    places = {
        server.request("/campaigns", "start=saga&name=&visit=1", **FORM).getheader("Location")
        for _ in range(2)
    }
    assert places == {"/play/campaign-1/"} and len(list(tmp_path.glob("journals/*"))) == 1


def test_a_name_that_is_taken_is_said_to_be_even_while_it_is_played(server, tmp_path):
    refused = server.request("/campaigns", "start=own&name=Test", **FORM)
    assert b"already a campaign called Test" in refused.data
    assert "already a campaign" in regnal(tmp_path, "new", "Test").stderr


def test_a_campaign_that_is_gone_leads_back_to_the_list(server):
    page = server.request(server.request("/play/gone/").getheader("Location"))
    assert b"no campaign at that address" in page.data and b"Your campaigns" in page.data


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(tmp_path):
    mimetypes.add_type("text/plain", ".js")  # as some registries of Windows do
    client = application(OpenGames(Home(tmp_path), None), None).test_client()
    assert client.get("/static/play.js").mimetype == "text/javascript"


def test_a_download_of_many_files_is_a_zip_with_no_private_note(server):
    site = ZipFile(io.BytesIO(server.request(f"{GAME}/download", {"format": "site"}).data))
    words = b"".join(map(site.read, site.namelist()))
    assert "site/index.html" in site.namelist()
    assert b"The ice leaves" in words and b"promised" not in words
