"""The thread that keeps one workspace up to date and checks its texts, so that no key press has to."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple

from foreword.workspace import home
from foreword.workspace.learning import Reporter
from foreword.workspace.neural.service import Service
from foreword.workspace.proofreader import Proofreader
from foreword.workspace.settings import FILE_NAME
from foreword.workspace.watcher import Watcher
from foreword.workspace.workspace import Workspace
from lmcore.errors import InputError
from lmcore.text.markup import syntax_for

_RULE_FILES = {FILE_NAME, ".gitignore", ".ignore", "decisions.sqlite", "personal.sqlite", "transformer.model"}


class _Stopped(BaseException):
    """Unwinds the thread from the middle of its work. What was stored so far is kept."""


class _Job(NamedTuple):
    due: float
    work: Callable[[Proofreader], Any]
    outcome: Future[Any]


class Keeper:
    def __init__(
        self,
        root: Path | None,
        editor_settings: Sequence[Any],
        reporter: Reporter,
        neural: Service,
        on_change: Callable[[], None],
    ) -> None:
        """`on_change` is called on the keeper's thread when the model or the settings have changed."""
        self._reporter, self._on_change = reporter, on_change
        self.workspace = Workspace(root, Reporter(self.warn_once, self._progress), neural, self._hear_neural)
        self._proofreader = Proofreader(self.workspace)
        self._jobs: list[_Job] = []
        self._announced: tuple[object, object] = None, None
        self.loaded = threading.Event()
        """Set once all that was stored is ready to answer."""
        self._editor_settings = editor_settings
        self._warned: set[str] = set()
        self._problems: set[str] = set()
        self._watcher: Watcher | None = None
        self._news = threading.Condition()
        self._touched: set[Path] | None = set()
        """The files to read again, or None when there is no work."""
        self._is_stopping = False
        self._configure()
        self._thread = threading.Thread(target=self._run, name="keeper", daemon=True)
        self._thread.start()

    def configure(self, editor_settings: Sequence[Any]) -> None:
        """Takes effect at once for answers, and soon for what is learnt."""
        self._editor_settings = editor_settings
        self._configure()
        self._wake(set())

    def notice(self, paths: set[Path]) -> None:
        """Hear that files or folders were saved, created, renamed or deleted."""
        folders = self._watcher.folders if self._watcher else set()
        if any(
            syntax_for(p.name, comments=self.workspace.settings.comments)
            or p.name in _RULE_FILES
            or p in folders
            or p.is_dir()
            for p in paths
        ):
            self._wake(paths)

    def submit(self, work: Callable[[Proofreader], Any], delay: float = 0.0) -> Future[Any]:
        """Do some work on the keeper's thread, once that has caught up with the disk."""
        job = _Job(time.monotonic() + delay, work, Future())
        with self._news:
            if self._is_stopping:
                job.outcome.cancel()
            self._jobs = [other for other in (*self._jobs, job) if not other.outcome.cancelled()]
            self._news.notify()
        return job.outcome

    def rebuild(self) -> None:
        """Read every file again, whatever its stamp says."""
        folder = self.workspace.folder
        self._wake({path for path, _ in folder.listing.files.values()} if folder else set())

    def stop(self) -> None:
        with self._news:
            self._is_stopping = True
            self._news.notify()

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    @property
    def is_stopping(self) -> bool:
        return self._is_stopping

    def _wake(self, touched: set[Path]) -> None:
        with self._news:
            self._touched = (self._touched or set()) | touched
            self._news.notify()

    def _hear_neural(self) -> None:
        self.submit(lambda _: self.workspace.fit())
        self._on_change()

    def _configure(self) -> None:
        with self._news:
            problems = self.workspace.configure(self._editor_settings)
            self._warned -= self._problems.difference(problems)  # A fault that comes back is told again.
            self._problems = set(problems)
        for problem in problems:
            self.warn_once(problem)

    def _run(self) -> None:
        try:
            while True:
                task = self._next_task()
                if isinstance(task, _Job):
                    self._do(task)
                else:
                    self._attempt(task)
                    self._announce()
                del task  # A job holds a document, which may have been closed by the time of the next.
        except (_Stopped, BrokenPipeError):
            pass
        finally:
            self.stop()
            for job in self._jobs:
                job.outcome.cancel()
            if self._watcher:
                self._watcher.stop()
            self.workspace.close()

    def _next_task(self) -> set[Path] | _Job:
        """Files to read again come before any job. When stopping, jobs that are due may hold decisions."""
        with self._news:
            while True:
                if self._touched is not None and not self._is_stopping:
                    touched, self._touched = self._touched, None
                    return touched
                job = min(self._jobs, key=lambda job: job.due, default=None)
                if job and job.due <= time.monotonic():
                    self._jobs.remove(job)
                    return job
                if self._is_stopping:
                    raise _Stopped
                self._news.wait(job.due - time.monotonic() if job else None)

    def _do(self, job: _Job) -> None:
        if job.outcome.set_running_or_notify_cancel():
            try:
                result = job.work(self._proofreader)
            except Exception as error:
                job.outcome.set_exception(error)
            else:
                job.outcome.set_result(result)

    def _announce(self) -> None:
        if self._is_stopping:
            return
        knowledge, settings = self.workspace.knowledge, (self.workspace.settings, self.workspace.counsel)
        if knowledge is not self._announced[0] or settings != self._announced[1]:
            self._announced = knowledge, settings
            self._on_change()

    def _attempt(self, touched: set[Path]) -> None:
        try:
            self._catch_up(touched)
        except _Stopped:
            pass
        except InputError as error:
            self.warn_once(str(error))
        except Exception as error:
            logging.debug("Learning failed", exc_info=True)
            self.warn_once(
                f"Learning stopped on a fault in Foreword ({type(error).__name__}). Please report it."
            )
        finally:
            self.loaded.set()
            self._reporter.finished(self.workspace.words_learnt)

    def _catch_up(self, touched: set[Path]) -> None:
        workspace = self.workspace
        self._configure()
        workspace.load_general()
        if not self.loaded.is_set():
            workspace.load_stored()
        workspace.load_neural()
        if workspace.knowledge.stores:
            self.loaded.set()
        try:
            workspace.sync(touched)
        finally:
            self._watch()
        workspace.refresh_personal()
        if workspace.tidy():
            self._proofreader.drop_checkers()
        workspace.fit()

    def _watch(self) -> None:
        folder, wanted = self.workspace.folder, {home.settings_file().parent, home.decisions_file().parent}
        if folder:  # A root that has gone is awaited in the nearest folder above it.
            wanted |= {
                *folder.listing.folders,
                next(filter(Path.is_dir, [folder.root, *folder.root.parents])),
            }
        wanted = set(filter(Path.is_dir, wanted))
        old = self._watcher
        if not old or old.is_stale or old.folders != wanted:
            self._watcher = Watcher(wanted, self.notice, self.warn_once) if wanted else None
            if old:
                old.stop()

    def _progress(self, done: int, total: int) -> None:
        if self._is_stopping:
            raise _Stopped
        self._reporter.progress(done, total)

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._reporter.warn(message)
