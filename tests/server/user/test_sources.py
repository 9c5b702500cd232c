import mailbox
import os
import shutil
import struct
import subprocess
import tracemalloc
import zipfile
from contextlib import suppress
from email.message import EmailMessage

import pytest

from foreword.index import files
from foreword.user.sources import archive, items_of
from lmcore.errors import InputError
from support.needs import need, on_posix

ME, OTHER = "me@example.org", "some@example.org"
DOCUMENT = "word/document.xml"


@pytest.fixture(autouse=True)
def no_git_settings(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def items(path, me=(ME,), commits=False, warn=pytest.fail):
    return list(items_of(path, me, commits, warn))


def prose_of(item):
    if (entry := item.read()).problem:
        raise InputError(entry.problem)
    return entry.prose


def learnt(path, **options):
    words = " ".join(word for item in items(path, **options) for word in prose_of(item).words)
    return [sentence.strip() for sentence in words.replace("<s>", "").split("</s>")[:-1]]


def zipped(path, parts, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return path


def book(path, one, two):
    package = """<package><manifest><item id="b" href="b.xhtml" media-type="application/xhtml+xml"/>
        <item id="a" href="a%201.xhtml" media-type="application/xhtml+xml"/></manifest>
        <spine><itemref idref="a"/><itemref idref="b"/><itemref idref="a"/></spine></package>"""
    container = '<container><rootfile full-path="o/book.opf"/></container>'
    parts = {"META-INF/container.xml": container, "o/book.opf": package, "o/b.xhtml": two, "o/a 1.xhtml": one}
    return zipped(path, parts)


def message(sender, body, subject="Re: theirs", **options):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = sender, subject
    mail.set_content(body, **options)
    return mail


def mbox(path, *messages):
    box = mailbox.mbox(path)
    for mail in messages:
        box.add(mail)
    box.close()
    return path


def git(folder, *arguments, author=ME, stdin=None):
    need(shutil.which("git"), "Needs Git.")
    command = ["git", "-C", folder, "-c", "user.name=Writer", "-c", f"user.email={author}", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True, input=stdin).stdout.strip()


def test_a_file_reads_as_in_a_workspace(tmp_path):
    (path := tmp_path / "a.md").write_text("Some *fine* `code` here.")
    [item] = items(tmp_path)
    assert item.label == str(path)
    assert prose_of(item) == files.read_entry(path, "").prose
    assert items(path)[0].stamp == item.stamp
    path.write_text("Other words.")
    assert items(path)[0].stamp != item.stamp


@on_posix
def test_links_and_pipes_are_left_alone(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.docx").symlink_to(zipped(tmp_path / "out.docx", {DOCUMENT: "<p/>"}))
    (folder / "loop").symlink_to(folder)
    for name in ("b.md", "c.odt", "d.mbox", "Sent"):
        os.mkfifo(folder / name)
    assert items(folder) == []
    with pytest.raises(InputError, match="not a regular file"):
        items(folder / "d.mbox")


def test_an_unusable_source_is_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        items(tmp_path / "gone")
    (tmp_path / "a.pdf").write_text("%PDF")
    with pytest.raises(InputError, match="not in a format"):
        items(tmp_path / "a.pdf")
    with pytest.raises(InputError, match="Git cannot read" if shutil.which("git") else "Is it installed"):
        items(tmp_path, commits=True)


def test_docx(tmp_path):
    body = """<w:document xmlns:w="w"><w:p><w:r><w:t>A ti</w:t></w:r> <w:r><w:t>tle</w:t></w:r></w:p>
        <w:p><w:r><w:t>Kept</w:t><w:tab/><w:instrText>PAGE</w:instrText></w:r>
        <w:del><w:r><w:delText>gone</w:delText></w:r></w:del><w:moveFrom><w:t>moved</w:t></w:moveFrom>
        <w:ins><w:r><w:t>added</w:t></w:r></w:ins></w:p></w:document>"""
    zipped(tmp_path / "a.docx", {DOCUMENT: body})
    assert learnt(tmp_path) == ["a title", "kept added"]


def test_odt(tmp_path):
    body = """<office:text xmlns:office="o" xmlns:text="t">
        <text:tracked-changes><text:p>gone</text:p></text:tracked-changes><text:h>A title</text:h>
        <text:p>Kept<text:note><text:p>aside</text:p></text:note><text:s/><text:span>whole</text:span></text:p>
        </office:text>"""
    assert learnt(zipped(tmp_path / "a.odt", {"content.xml": body})) == ["a title", "kept whole"]


def test_epub(tmp_path):
    one = "<html><head><title>Book</title></head><body><p>First&nbsp;part</p></body></html>"
    assert learnt(book(tmp_path / "a.epub", one, "<p>Second part</p>")) == ["first part", "second part"]


def test_an_epub_may_declare_entities(tmp_path):
    one = '<!DOCTYPE html [<!ENTITY nbsp "&#160;"><!ENTITY a "bomb">]><p>First&nbsp;part</p>'
    assert learnt(book(tmp_path / "a.epub", one, "<p>Two</p>")) == ["first part", "two"]


def test_hidden_text_in_a_docx_is_not_learnt(tmp_path):
    styles = """<w:styles xmlns:w="w"><w:style w:styleId="Hid"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Heir"><w:basedOn w:val="Hid"/></w:style></w:styles>"""
    body = """<w:document xmlns:w="w"><w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>direct</w:t></w:r>
        <w:r><w:rPr><w:rStyle w:val="Heir"/></w:rPr><w:t>styled</w:t></w:r>
        <w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>Shown</w:t></w:r></w:p>
        <w:p><w:pPr><w:pStyle w:val="Hid"/></w:pPr><w:r><w:t>paragraph</w:t></w:r></w:p>
        <w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr><w:r><w:t>Only its mark is hidden</w:t></w:r></w:p>
        </w:document>"""
    zipped(tmp_path / "a.docx", {DOCUMENT: body, "word/styles.xml": styles})
    assert learnt(tmp_path) == ["shown", "only its mark is hidden"]


def test_hidden_text_in_an_odt_is_not_learnt(tmp_path):
    body = """<o:content xmlns:o="o" xmlns:t="t" xmlns:s="s">
        <s:style s:name="Hid"><s:text-properties t:display="none"/></s:style>
        <t:p>Shown<t:span t:style-name="Hid"> styled</t:span><t:hidden-text>field</t:hidden-text></t:p>
        <t:section t:display="none"><t:p>section</t:p></t:section></o:content>"""
    assert learnt(zipped(tmp_path / "a.odt", {"content.xml": body})) == ["shown"]


def test_a_column_of_passwords_in_a_docx_is_not_learnt(tmp_path):
    rows = ("Site", "Password", "Note"), ("bank", "Xrayhunter", "savings"), ("mail", "purple monkey", "old")
    cells = ("".join(f"<tc><p><r><t>{cell}</t></r></p></tc>" for cell in row) for row in rows)
    table = "".join(f"<tr>{row}</tr>" for row in cells)
    zipped(tmp_path / "a.docx", {DOCUMENT: f"<document><tbl>{table}</tbl></document>"})
    words = set(" ".join(learnt(tmp_path)).split())
    assert {"bank", "savings", "old"} <= words and not {"xrayhunter", "purple", "monkey"} & words


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({DOCUMENT: '<!DOCTYPE t [<!ENTITY a "b">]><t>&a;</t>'}, "entities"),
        ({DOCUMENT: '<!DOCTYPE t [<!ENTITY a "b">]><t>&a;</t>'.encode("utf-16")}, "entities"),
        ({DOCUMENT: "<a>" * 1000}, "nested"),
        ({DOCUMENT: '<a b="' + "c" * 3_000_000}, "overlong"),
        ({DOCUMENT: "<a>"}, "damaged"),
        ({"other": ""}, "damaged"),
        ({f"{number}{'a' * 60_000}": "" for number in range(70)}, "too many files"),
    ],
)
def test_a_bad_document_is_refused(tmp_path, parts, cause):
    with pytest.raises(InputError, match=cause):
        learnt(zipped(tmp_path / "a.docx", parts))


@pytest.mark.parametrize(
    ("method", "lies", "cause"),
    [
        (zipfile.ZIP_DEFLATED, False, "unpacks to more than 50 MB"),
        (zipfile.ZIP_DEFLATED, True, "damaged"),
        (zipfile.ZIP_BZIP2, True, "compressed in a way"),
    ],
)
def test_a_huge_archive_is_refused_in_little_memory(tmp_path, method, lies, cause):
    path = zipped(tmp_path / "a.docx", {DOCUMENT: b"<t>" + b"a" * archive.LARGEST_UNPACKED}, method)
    if lies:
        data = bytearray(path.read_bytes())
        struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 100)
        path.write_bytes(data)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            learnt(path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_only_the_writers_own_words_in_an_mbox(tmp_path):
    own = message(f"Me <{ME.upper()}>", "> quoted\n\nFrom the café\n\n-- \nsigned\n", "My plan")
    own.add_attachment("attached words")
    others = message(OTHER, "not mine"), message(f'"{ME}" <{OTHER}>', "nor this")
    mbox(tmp_path / "Sent", own, *others, message(ME, "Encoded words", cte="base64"))
    assert learnt(tmp_path) == ["my plan", "from the café", "encoded words"]


def test_html_mail(tmp_path):
    html = """<p>My <b>own</b>\nwords</p><div>On 1 May 2020 at 10:00, some@example.org wrote:</div>
        <blockquote>theirs<blockquote>older</blockquote>theirs</blockquote><div style="display: none">unseen</div>
        <p>More here<br>-- <br>signed</p>"""
    assert learnt(mbox(tmp_path / "a.mbox", message(ME, html, subtype="html"))) == [
        "my own words",
        "more here",
    ]


def test_a_rewritten_mbox_does_not_yield_anothers_words(tmp_path):
    [item] = items(path := mbox(tmp_path / "a.mbox", message(ME, "mine")))
    path.unlink()
    mbox(path, message(OTHER, "theirs"))
    with pytest.raises(InputError, match="changed"):
        prose_of(item)


@on_posix
def test_a_maildir_with_its_folders(tmp_path):
    box = mailbox.Maildir(tmp_path / "mail")
    box.add(message(OTHER, "not mine"))
    box.add_folder("Sent").add(message(ME, "My words"))
    os.mkfifo(tmp_path / "mail/cur/pipe")
    assert learnt(tmp_path / "mail") == learnt(tmp_path) == ["my words"]


@pytest.mark.parametrize("folder", ["Inbox/cur", "saved"])
@pytest.mark.parametrize("suffix", [".eml", ".EML"])
def test_only_the_writers_own_words_in_eml_files(tmp_path, folder, suffix):
    """Thunderbird's maildir has `cur` and `tmp`, and no `new`."""
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "Inbox/tmp").mkdir(parents=True)
    for name, mail in {"1": message(OTHER, "not mine"), "2": message(ME, "My words")}.items():
        (tmp_path / folder / f"{name}{suffix}").write_bytes(b"\xef\xbb\xbf" * suffix.isupper() + bytes(mail))
    assert learnt(tmp_path) == learnt(tmp_path / folder) == ["my words"]
    assert learnt(tmp_path / folder / f"1{suffix}", warn=lambda _: None) == []


@pytest.mark.parametrize("sender", [f"{ME} <{ME}>", f"Writer, Ada <{ME}>", f"{ME} (Ada)"])
def test_a_sender_as_mail_programs_write_it(tmp_path, sender):
    (tmp_path / "a.mbox").write_text(f"From x Mon May  4 10:00:00 2020\nFrom: {sender}\n\nMy words\n")
    assert learnt(tmp_path) == ["my words"]


@pytest.mark.parametrize("label", ["iso-8859-1", "us-ascii", "windows-1252"])
def test_mail_from_windows_keeps_its_apostrophes(tmp_path, label):
    head = f"From x Mon May  4 10:00:00 2020\nFrom: {ME}\nContent-Type: text/plain; charset={label}\n\n"
    (tmp_path / "a.mbox").write_bytes(f"{head}It’s a café\n".encode("cp1252"))
    assert learnt(tmp_path) == ["it's a café"]


def test_the_address_comes_from_git_or_is_asked_for(tmp_path):
    path = mbox(tmp_path / "a.mbox", message(ME, "My words"))
    with pytest.raises(InputError, match="--me ADDRESS"):
        items(path, me=())
    warnings = []
    assert items(path, me=(OTHER,), warn=warnings.append) == []
    assert "No mail" in warnings[0]
    git(tmp_path, "init")
    git(tmp_path, "config", "user.email", ME)
    assert learnt(path, me=()) == ["my words"]


def test_own_commits_without_merges(tmp_path):
    git(tmp_path, "init", "-b", "main")
    assert items(tmp_path, commits=True, warn=lambda _: None) == []
    git(tmp_path, "commit", "--allow-empty", "-m", f"First change\n\nSigned-off-by: Writer <{ME}>")
    git(tmp_path, "checkout", "-b", "side")
    git(tmp_path, "commit", "--allow-empty", "-m", "Not mine", author=OTHER)
    git(tmp_path, "checkout", "main")
    git(tmp_path, "merge", "--no-ff", "side", "-m", "Joined together")
    assert learnt(tmp_path, commits=True) == ["first change"]


@on_posix
def test_a_repository_cannot_make_git_run_a_program(tmp_path):
    (program := tmp_path / "program").write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    program.chmod(0o700)
    git(tmp_path, "init")
    tree, who = git(tmp_path, "write-tree"), f"Writer <{ME}> 1 +0000"
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----"

    def point_at(parent=""):
        text = f"tree {tree}\n{parent}author {who}\ncommitter {who}\n{signature}\n\nMy change\n"
        commit = git(tmp_path, "hash-object", "-t", "commit", "-w", "--stdin", stdin=text)
        (tmp_path / ".git/HEAD").write_text(commit)

    point_at()
    for name in ("gpg.program", "core.pager", "core.fsmonitor", "remote.origin.uploadpack"):
        git(tmp_path, "config", name, program)
    git(tmp_path, "config", "log.showSignature", "true")
    assert learnt(tmp_path, commits=True) == ["my change"]
    point_at(f"parent {'1' * 40}\n")
    git(tmp_path, "config", "remote.origin.url", tmp_path)
    git(tmp_path, "config", "remote.origin.promisor", "true")
    with suppress(InputError):  # Some versions of Git refuse the missing parent, and some pass over it.
        items(tmp_path, commits=True, warn=lambda _: None)
    assert not (tmp_path / "ran").exists()
