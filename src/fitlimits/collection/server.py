"""Run the routes on Waitress, within this process's limit on open files."""

import json
import logging
import resource
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import waitress
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer
from waitress.task import ErrorTask

from fitlimits.collection.routes import create_app, reply
from fitlimits.collection.site import has_other_page, is_stale, read_study
from fitlimits.collection.store import Store
from fitlimits.errors import InputError

# Waitress hangs up on a larger body without reading it, and its reply may then be lost. So this is
# well above the routes' own limit.
MAX_READ_BYTES = 262_144
MAX_CONNECTIONS = 900
IDLE_SECONDS = 5  # after which a silent connection makes room for another

_FILES_PER_CONNECTION = 2  # its socket, and a file that is being sent over it
_RESERVED_FILES = 32  # for the database, its journal, the standard streams and Python itself
_STALE = (
    "Warning: the site was not built from config.yaml as it now stands, so it may show an old "
    "consent text or old stimuli. Run `fitlimits experiment build`."
)
_OTHER_PAGE = (
    "Warning: the site's page is not that of this release, so it may lack its corrections. "
    "Run `fitlimits experiment build`. The responses are kept."
)


def serve(site: Path, database: Path, host: str, port: int) -> None:
    """Collect responses until interrupted."""
    study = read_study(site)
    if database.resolve().is_relative_to(site.resolve()):
        raise InputError("Keep --database outside the site's folder, of which a part is public.")
    connections = _connection_limit()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # short queues are normal
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(Store(database, study["stimuli"])) as store:
        app = create_app(site / "public", study, store)
        sockets: dict[int, Any] = {}
        try:
            server = waitress.create_server(
                app,
                map=sockets,
                host=host,
                port=port,
                max_request_body_size=MAX_READ_BYTES,
                connection_limit=connections,
                threads=1,  # requests queue for the database anyway, and more threads only contend
                channel_timeout=IDLE_SECONDS,
                cleanup_interval=1,
                asyncore_use_poll=True,
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot listen on {host}, port {port}: {error}") from None
        for listener in sockets.values():  # a name such as localhost may have several addresses
            if isinstance(listener, BaseWSGIServer):
                listener.channel_class = _Channel
        address = f"http://{host}:{getattr(server, 'effective_port', port)}"
        links = [f"{address}/?experiment={name}" for name in study["stimuli"]]
        print(
            *links, f"Storing responses in {database}. Stop with Ctrl+C.", sep="\n", file=sys.stderr
        )
        if is_stale(study):
            print(_STALE, file=sys.stderr)
        if has_other_page(study):
            print(_OTHER_PAGE, file=sys.stderr)
        server.run()


def _connection_limit() -> int:
    """Raise the limit on open files if need be and allowed, and return how many connections fit.

    Connections beyond that number wait their turn. If they could use up the files, SQLite could
    not open its journal, and no answer could be stored.
    """
    wanted = _RESERVED_FILES + _FILES_PER_CONNECTION * MAX_CONNECTIONS
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft, hard = (wanted if limit == resource.RLIM_INFINITY else limit for limit in limits)
    files = min(wanted, hard)
    if files < 2 * _RESERVED_FILES:
        raise InputError(f"The server may open only {files} files. Raise `ulimit -n` to {wanted}.")
    if soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, limits[1]))
    return (files - _RESERVED_FILES) // _FILES_PER_CONNECTION


class _JsonError(ErrorTask):
    """Waitress refuses a malformed or oversized request itself. This gives that reply our form."""

    def execute(self) -> None:
        error = self.request.error
        body = json.dumps(reply(error=f"{error.reason}: {error.body}")).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JsonError
