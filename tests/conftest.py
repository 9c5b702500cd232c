import os
import shutil
import subprocess
import sys

import pytest

# The tests run side by side, so numpy's own threads would only spin on the cores that the others need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
pytest.register_assert_rewrite("support")
pytest_plugins = ["support.fixtures", "support.hub", "support.neural"]


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=8, help="How many processes the durability trial kills.")


@pytest.fixture(scope="session")
def common_cache(tmp_path_factory):
    """One cache for all tests, since converting the English base takes seconds."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def foreword_home(tmp_path_factory, common_cache, monkeypatch, request):
    """Each test has its own state, outside its `tmp_path` and away from the user's."""
    home = tmp_path_factory.mktemp("home")
    if os.name == "nt":  # A link needs a privilege there.
        shutil.copytree(request.getfixturevalue("converted_base"), home / "cache")
    else:
        (home / "cache").symlink_to(common_cache, target_is_directory=True)
    monkeypatch.setenv("FOREWORD_HOME", str(home))
    monkeypatch.setenv("DICPATH", str(home))
    monkeypatch.delenv("FOREWORD_DEBUG", raising=False)
    return home


@pytest.fixture(scope="session")
def converted_base(tmp_path_factory, common_cache):
    """Fills the cache, so that a server is at full strength as soon as it starts."""
    home, empty = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOREWORD_HOME", str(home))
        subprocess.run([sys.executable, "-m", "foreword", "index", empty], check=True, capture_output=True)
    return shutil.copytree(home / "cache", common_cache, dirs_exist_ok=True)
