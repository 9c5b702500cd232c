"""The fixtures also check, after every test, that only LSP was printed and that the process ended."""

import json

from support.client import PATIENCE_SECONDS, eventually

COMPLETION = "textDocument/completion"
PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602


def at(line, character, uri="untitled:draft"):
    return {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}


def test_a_malformed_request_gets_an_error_and_the_server_lives(editor):
    for method, params, code in [
        ("no/such/method", {"a": 1}, NO_SUCH_METHOD),
        (COMPLETION, {}, INVALID_PARAMS),
        (COMPLETION, {"textDocument": 7}, INVALID_PARAMS),
        (COMPLETION, at(-1, 0), INVALID_PARAMS),
        (COMPLETION, at("one", None), INVALID_PARAMS),
    ]:
        reply = editor.request(method, **params)
        assert reply["error"]["code"] == code
        assert "Traceback" not in json.dumps(reply)
    for body in b"{not json", b"\xff\xfe\xfd":
        editor.send_bytes(body)
        assert editor.reply()["error"]["code"] == PARSE_ERROR
    assert "hello" in editor.offers("We said |")[:2]


def test_stray_notifications_and_positions_do_no_harm(editor):
    editor.notify("textDocument/didOpen", textDocument={"uri": 7})
    editor.notify("textDocument/didClose", textDocument={"uri": "untitled:unknown"})
    editor.notify("textDocument/didSave", textDocument={"uri": "file:///%00"})
    editor.notify("$/cancelRequest", id=999)
    editor.send(id=999, result=None)
    editor.send_bytes(b"[]")
    assert editor.request(COMPLETION, **at(0, 0, "untitled:unknown"))["result"]["items"] == []
    editor.write("untitled:draft", "Half an emoji \ud83d. We said ")
    assert editor.request(COMPLETION, **at(99, 99))["result"]["items"][0]["label"].startswith("hello")


def test_a_request_before_initialize_is_answered(unready):
    reply = unready.request(COMPLETION, **at(0, 0))
    assert "Traceback" not in json.dumps(reply)
    unready.initialize()
    eventually(lambda: unready.offers("Thank |"))


def test_ends_cleanly_on_shutdown(editor):
    assert editor.request("shutdown")["result"] is None
    editor.send(method="exit")
    assert editor.process.wait(PATIENCE_SECONDS) == 0


def test_a_request_after_shutdown_is_refused(editor):
    editor.request("shutdown")
    assert editor.request(COMPLETION, **at(0, 0))["error"]["code"] == INVALID_REQUEST


def test_ends_when_the_editor_goes_in_the_middle_of_learning(unready, tmp_path):
    for number in range(200):
        (tmp_path / f"{number}.md").write_text("We said hello to the quokka. " * 200)
    editor = unready.initialize(tmp_path)
    eventually(editor.progress)
    editor.process.stdin.close()
    assert editor.process.wait(PATIENCE_SECONDS) == 0
