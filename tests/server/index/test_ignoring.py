"""What is learnt is what Git would list as untracked and not ignored."""

import os
import random
import shutil
import subprocess

import pytest

from foreword.index.files import list_prose
from support.needs import need

FOLDERS = "", "docs", "private", "docs/private", "private/docs", "docs/Deep", "docs/Deep/private", "a b"
FILES = "keep.md", "note.md", "Note2.txt", "[x].md", "é.md"
PARTS = (
    "*", "**", "docs", "private", "Deep", "deep", "*.md", "keep.md", "note*", "[kn]*", "[!k]*.md", "?ote.md", "a b",
    r"\[x\].md", "é.md", "[[:upper:]]*", "[",
)  # fmt: skip
"""None is like `do**`, which Git matches across folders, against its own manual."""


def git(folder, *arguments):
    identity = ["-c", "user.name=Writer", "-c", "user.email=me@example.org"]
    return subprocess.run(
        ["git", "-C", folder, *identity, *arguments], check=True, capture_output=True
    ).stdout


def fill(folder):
    for inner in FOLDERS:
        (folder / inner).mkdir(parents=True, exist_ok=True)
        for name in FILES:
            (folder / inner / name).write_text("Words.")
    return folder


@pytest.fixture
def repository(tmp_path, monkeypatch):
    need(shutil.which("git"), "Needs Git.")
    for name in "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    git(fill(tmp_path / "repository"), "init")
    return tmp_path / "repository"


def assert_agrees_with_git(folder, why=None):
    listed = os.fsdecode(git(folder, "ls-files", "-zo", "--exclude-standard")).split("\0")
    assert set(list_prose(folder).files) == {name for name in listed if name.endswith(FILES)}, why


def some_rules(chance):
    def rule():
        path = "/".join(chance.choices(PARTS, k=chance.choice([1, 1, 2, 3])))
        return (
            chance.choice(["", "", "!"])
            + chance.choice(["", "", "/"])
            + path
            + chance.choice(["", "", "/", " "])
        )

    return chance.choice(["\n", "\r\n"]).join(rule() for _ in range(chance.randint(0, 5)))


@pytest.mark.parametrize("seed", range(4))
def test_any_rules(repository, tmp_path, seed):
    chance = random.Random(seed)
    (tmp_path / ".config/git").mkdir(parents=True)
    places = (
        ".gitignore",
        "docs/.gitignore",
        "docs/Deep/.gitignore",
        ".git/info/exclude",
        "../.config/git/ignore",
    )
    for _ in range(50):
        rules = {place: some_rules(chance) for place in places}
        for place, text in rules.items():
            (repository / place).write_bytes(text.encode())
        assert_agrees_with_git(repository, rules)


@pytest.mark.parametrize("rules", ["private/\n!docs/", "*\n!*/\n!*.md", "private/**\n!private/keep.md"])
@pytest.mark.parametrize("opened", ["", "docs"])
def test_rules_that_take_something_back(repository, rules, opened):
    (repository / ".gitignore").write_text(rules)
    assert_agrees_with_git(repository / opened)


@pytest.mark.parametrize(
    "config",
    [
        "[core]\nexcludesfile = ~/rules",
        "[Core]\n\texcludesFile = ~/link",
        "[include]\npath = more",
        '[includeIf "onbranch:ma*"]\npath = more',
        '[includeIf "gitdir:~/repository/"]\npath = more',
        '[includeIf "gitdir/i:REPOSITORY/"]\npath = ~/more',
    ],
)
def test_the_users_own_file_of_rules(repository, tmp_path, config):
    (tmp_path / "rules").write_text("private")
    (tmp_path / "link").symlink_to("rules")
    (tmp_path / "more").write_text("[core]\nexcludesFile = ~/rules")
    (tmp_path / ".gitconfig").write_text(config)
    assert "private/note.md" not in list_prose(repository).files
    assert_agrees_with_git(repository)


@pytest.mark.parametrize("value", ["true", "false"])
def test_letter_case(repository, value):
    git(repository, "config", "core.ignorecase", value)
    (repository / ".gitignore").write_text("PRIVATE/\ndeep")
    assert_agrees_with_git(repository)


@pytest.mark.parametrize("odd", ["deep\r\n".encode("utf-16-le"), b"# it\x92s mine\n"])
def test_a_line_in_another_encoding_spoils_no_other(repository, odd):
    (repository / ".gitignore").write_bytes("\ufeffprivate/\né.md\n".encode() + odd)
    assert not {"é.md", "private/note.md"} & set(list_prose(repository).files)


def test_an_ignored_folder_that_is_opened_keeps_the_other_rules(repository):
    (repository / ".gitignore").write_text("docs/\nprivate/\n")
    assert {"note.md", "private/note.md"} & set(list_prose(repository / "docs").files) == {"note.md"}


def test_a_worktree_shares_the_rules_of_its_repository(repository, tmp_path):
    git(repository, "commit", "--allow-empty", "-m", "Begin")
    git(repository, "worktree", "add", tmp_path / "tree")
    (repository / ".git/info/exclude").write_text("private")
    assert "private/note.md" not in list_prose(fill(tmp_path / "tree")).files
    assert_agrees_with_git(tmp_path / "tree")


def test_a_repository_inside_a_folder_keeps_its_rules(repository, tmp_path):
    (repository / ".git/info/exclude").write_text("/private")
    (outer := tmp_path / "outer").mkdir()
    repository.rename(outer / "inner")
    assert {"inner/note.md", "inner/private/note.md"} & set(list_prose(outer).files) == {"inner/note.md"}


def test_an_ignore_file_only_leaves_out_more(repository):
    (repository / ".gitignore").write_text("private")
    (repository / ".ignore").write_text("!private\nkeep.md")
    assert {"note.md", "keep.md", "private/note.md"} & set(list_prose(repository).files) == {"note.md"}
