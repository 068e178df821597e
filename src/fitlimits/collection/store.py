"""The database of responses. A write is on disk before its method returns."""

import hashlib
import json
import secrets
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fitlimits.collection.ids import folded
from fitlimits.collection.protocol import assign, same_stimuli
from fitlimits.errors import InputError

SCHEMA_VERSION = 1
MAX_PARTICIPANTS = 100_000  # in one experiment
_APPLICATION_ID = int.from_bytes(b"fitl")
_TAKEN = (
    "This participant id has already started. Please continue in the browser that you began in, "
    "or contact the researcher."
)
_NOW = "(strftime('%Y-%m-%dT%H:%M:%fZ'))"
_SCHEMA = (
    "CREATE TABLE study (stimuli TEXT NOT NULL, stimuli_hash TEXT NOT NULL)",
    f"""CREATE TABLE participants (
        id INTEGER PRIMARY KEY, experiment TEXT NOT NULL, name TEXT NOT NULL,
        token_hash TEXT NOT NULL UNIQUE, assignment TEXT NOT NULL, completion_code TEXT NOT NULL,
        consent TEXT NOT NULL, started TEXT NOT NULL DEFAULT {_NOW}, UNIQUE (experiment, name))""",
    f"""CREATE TABLE answers (
        participant INTEGER NOT NULL REFERENCES participants, step INTEGER NOT NULL,
        value TEXT NOT NULL, response_time REAL NOT NULL, received TEXT NOT NULL DEFAULT {_NOW},
        PRIMARY KEY (participant, step))""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


class ConflictError(Exception):
    """The request disagrees with what is stored."""


@dataclass(frozen=True)
class Participant:
    id: int
    experiment: str
    name: str
    assignment: dict[str, Any]
    completion_code: str
    started: str


class Store:
    """Collects responses to one set of stimuli. Threads take turns on its connection.

    `stimuli` is the database's own copy, so a rebuilt site cannot change what people see.
    """

    def __init__(self, path: Path, stimuli: dict[str, Any]) -> None:
        self._lock = threading.Lock()
        self._spellings: dict[str, list[tuple[str, str]]] = {}  # experiment and id, by folded id
        self._arrivals: Counter[str] = Counter()
        self._last_indexed = 0
        content = json.dumps(stimuli, sort_keys=True)
        with _explained(path):
            self._database = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            # A write-ahead log is faster, but holds answers that a copy of this file would lack.
            self._database.execute("PRAGMA synchronous = EXTRA")
            # On macOS a plain fsync leaves the data in the drive's cache.
            self._database.execute("PRAGMA fullfsync = ON")
            with self._transaction() as database:
                if not database.execute("SELECT * FROM sqlite_master").fetchone():
                    for statement in _SCHEMA:
                        database.execute(statement)
                    database.execute("INSERT INTO study VALUES (?, ?)", (content, _hash(content)))
                _check_version(database, path)
                (stored,) = database.execute("SELECT stimuli FROM study").fetchone()
                self.stimuli: dict[str, Any] = json.loads(stored)
                if not same_stimuli(self.stimuli, stimuli):
                    raise InputError(
                        f"{path} was collected on other stimuli. Serve the site that it was "
                        "collected with, or name a new --database."
                    )

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def find(self, token: str) -> Participant | None:
        """Return the participant who holds this token."""
        with self._lock:
            return next(_participants(self._database, "token_hash = ?", _hash(token)), None)

    def check_free(self, experiment: str, name: str) -> None:
        """Raise ConflictError unless a newcomer could enrol under this id. Nothing is stored."""
        with self._lock:
            self._admit(experiment, name)

    def enrol(self, token: str, experiment: str, name: str, consent: str, code: str) -> Participant:
        """Add a participant, or return them if this is a repeat of their own request."""
        holder = "token_hash = ?", _hash(token)
        with self._transaction() as database:
            if found := next(_participants(database, *holder), None):
                if (found.experiment, folded(found.name)) != (experiment, folded(name)):
                    raise ConflictError(_TAKEN)
                return found
            spelling = self._admit(experiment, name)
            assignment = json.dumps(assign(self.stimuli[experiment], self._arrivals[experiment]))
            code = code or secrets.token_hex(4).upper()
            database.execute(
                "INSERT INTO participants (experiment, name, token_hash, assignment, "
                "completion_code, consent) VALUES (?, ?, ?, ?, ?, ?)",
                (experiment, spelling, _hash(token), assignment, code, consent),
            )
            return next(_participants(database, *holder))

    def values(self, participant: Participant) -> list[Any]:
        """Return the participant's answers so far."""
        query = "SELECT value FROM answers WHERE participant = ? ORDER BY step"
        with self._lock:
            return [
                json.loads(value) for (value,) in self._database.execute(query, (participant.id,))
            ]

    def add(self, participant: Participant, step: int, value: Any, response_time: float) -> None:
        """Store the next answer. Sending a stored one again changes nothing."""
        content = json.dumps(value, sort_keys=True)
        with self._transaction() as database:
            query = "SELECT step, value FROM answers WHERE participant = ? AND step IN (?, ?)"
            stored = dict(database.execute(query, (participant.id, step - 1, step)))
            if stored.get(step, content) != content:
                raise ConflictError("This step has already been answered.")
            if step and step - 1 not in stored:
                raise ConflictError("An earlier step has not been answered.")
            database.execute(
                "INSERT OR IGNORE INTO answers (participant, step, value, response_time) "
                "VALUES (?, ?, ?, ?)",
                (participant.id, step, content, response_time),
            )

    def _admit(self, experiment: str, name: str) -> str:
        """Return the spelling to store, which is the one that the id has in other experiments."""
        # SQLite folds only ASCII, so the ids are indexed here, and the index reads what is new.
        query = "SELECT id, experiment, name FROM participants WHERE id > ? ORDER BY id"
        for number, joined, spelling in self._database.execute(query, (self._last_indexed,)):
            self._spellings.setdefault(folded(spelling), []).append((joined, spelling))
            self._arrivals[joined] += 1
            self._last_indexed = number
        earlier = self._spellings.get(folded(name), [])
        if any(joined == experiment for joined, _ in earlier):
            raise ConflictError(_TAKEN)
        if self._arrivals[experiment] >= MAX_PARTICIPANTS:
            raise ConflictError("This study is full.")
        spellings = [spelling for _, spelling in earlier]
        return name if name in spellings or not spellings else spellings[0]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._database:  # commits, or rolls back on an exception
            self._database.execute("BEGIN IMMEDIATE")
            yield self._database


def read_all(path: Path) -> tuple[dict[str, Any], str, list[tuple[Participant, list[Any]]]]:
    """Return the stimuli, their hash, and each participant with their values and response times.

    It reads one moment's state, and is safe while the server runs.
    """
    if not path.is_file():
        raise InputError(f"There is no database {str(path)!r}.")
    with _explained(path), closing(sqlite3.connect(":memory:")) as database:
        with closing(sqlite3.connect(path, timeout=30)) as source:
            source.backup(database)  # so that the server waits only for the copy
        _check_version(database, path)
        stimuli, digest = database.execute("SELECT stimuli, stimuli_hash FROM study").fetchone()
        query = "SELECT value, response_time FROM answers WHERE participant = ? ORDER BY step"
        people = [
            (person, [(json.loads(v), time) for v, time in database.execute(query, (person.id,))])
            for person in _participants(database, "true")
        ]
    return json.loads(stimuli), digest, people


def _participants(database: sqlite3.Connection, where: str, *values: str) -> Iterator[Participant]:
    columns = "id, experiment, name, assignment, completion_code, started"
    query = f"SELECT {columns} FROM participants WHERE {where} ORDER BY id"
    for number, experiment, name, assignment, *rest in database.execute(query, values).fetchall():
        yield Participant(number, experiment, name, json.loads(assignment), *rest)


def _check_version(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise InputError(f"{path} is not a database of fitlimits.")
    if database.execute("PRAGMA user_version").fetchone() != (SCHEMA_VERSION,):
        raise InputError(f"{path} was written by a newer release. Upgrade fitlimits.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise InputError(f"The database {path} cannot be used: {error}.") from None


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
