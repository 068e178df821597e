"""The collection server. A participant is whoever holds the token that their browser made up."""

import json
import logging
import re
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import waitress
from flask import Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from fitlimits.collection.ids import checked_id
from fitlimits.collection.protocol import MAX_SECONDS, MAX_TEXT, is_number, steps, visible_tasks
from fitlimits.collection.site import has_other_pages, is_stale, read_study
from fitlimits.collection.store import ConflictError, Participant, Store
from fitlimits.errors import InputError

MAX_REQUEST_BYTES = 32_768
_STALE = (
    "Warning: the site was not built from config.yaml as it now stands, so it may show an old "
    "consent text or old stimuli. Run `fitlimits experiment build`."
)
_OTHER_PAGES = (
    "Warning: the site's pages are not those of this release, so they may lack its corrections. "
    "Unless you edited them, run `fitlimits experiment build`. The responses are kept."
)
_NO_SUCH_PAGE = """<!doctype html><html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>No such study</title>
<h1>This link does not lead to a study</h1>
<p>Part of it may be missing or misspelt. Please open the whole link from your invitation, or ask
the researcher for it.</p></html>"""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; font-src data:; img-src data:",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(public: Path, study: dict[str, Any], store: Store) -> Flask:
    """Serve the files in `public`, and the routes under /api."""
    app = Flask(__name__, static_folder=public.resolve(), static_url_path="")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES

    def caller() -> Participant:
        return store.find(_token()) or abort(401, "This browser has not joined the study.")

    def newcomer() -> tuple[str, str]:
        experiment, name = _fields("experiment", "participant")
        if experiment not in list(store.stimuli):
            raise InputError("There is no such experiment.")
        return experiment, checked_id(name)

    def completion(person: Participant, finished: bool) -> dict[str, Any]:
        link = study.get("completion_link") or None  # a site of the first release has none
        return {
            "completion_code": person.completion_code if finished else None,
            "completion_link": link if finished else None,
            "shared_code": person.completion_code == study["completion_code"],
        }

    def progress(person: Participant) -> dict[str, Any]:
        stimuli, values = store.stimuli[person.experiment], store.values(person)
        return _reply(
            participant=person.name,
            tasks=visible_tasks(stimuli, person.assignment),
            answers=values,
            **completion(person, len(values) == len(steps(stimuli, person.assignment))),
        )

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/study")
    def welcome() -> dict[str, Any]:
        texts = {key: study[key] for key in ("consent", "id_parameters")}
        return _reply(**texts, experiments=list(store.stimuli), max_text=MAX_TEXT)

    @app.post("/api/check")
    def check() -> dict[str, Any]:
        store.check_free(*newcomer())
        return _reply()

    @app.post("/api/participant")
    def join() -> dict[str, Any]:
        consent, code = study["consent"], study["completion_code"]
        return progress(store.enrol(_token(), *newcomer(), consent, code))

    @app.get("/api/participant")
    def resume() -> dict[str, Any]:
        return progress(caller())

    @app.post("/api/answers")
    def answer() -> dict[str, Any]:
        person, (step, value, seconds) = caller(), _fields("step", "value", "response_time")
        plan = steps(store.stimuli[person.experiment], person.assignment)
        if type(step) is not int or not 0 <= step < len(plan):
            raise InputError("There is no such step.")
        if not is_number(seconds, 0, MAX_SECONDS):
            raise InputError("The response time is out of range. Please reload the page.")
        plan[step].check(value)
        store.add(person, step, value, seconds)
        return _reply(**completion(person, step == len(plan) - 1))

    app.register_error_handler(InputError, lambda error: (_reply(error=str(error)), 400))
    app.register_error_handler(ConflictError, lambda error: (_reply(error=str(error)), 409))

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> ResponseReturnValue:
        if error.code != 404 or request.path.startswith("/api/"):
            return _reply(error=error.description), error.code or 500
        if (name := request.path[1:]) in store.stimuli:
            # The address is relative, since a proxy may serve the site under a longer path.
            return redirect(f"./?{urlencode(request.args.to_dict() | {'experiment': name})}")
        return _NO_SUCH_PAGE, 404

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def serve(site: Path, database: Path, host: str, port: int) -> None:
    """Collect responses until interrupted."""
    study = read_study(site)
    if database.resolve().is_relative_to(site.resolve()):
        raise InputError("Keep --database outside the site's folder, which a new build replaces.")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # short queues are normal
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(Store(database, study["stimuli"])) as store:
        try:
            server = waitress.create_server(
                create_app(site / "public", study, store),
                host=host,
                port=port,
                max_request_body_size=MAX_REQUEST_BYTES,
                connection_limit=900,
                asyncore_use_poll=True,
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot listen on {host}, port {port}: {error}") from None
        address = f"http://{host}:{getattr(server, 'effective_port', port)}"
        links = [f"{address}/?experiment={name}" for name in study["stimuli"]]
        print(
            *links, f"Storing responses in {database}. Stop with Ctrl+C.", sep="\n", file=sys.stderr
        )
        if is_stale(study):
            print(_STALE, file=sys.stderr)
        if has_other_pages(site):
            print(_OTHER_PAGES, file=sys.stderr)
        server.run()


def _reply(**fields: Any) -> dict[str, Any]:
    """Add our name to the fields, so that the page can tell our reply from a proxy's."""
    return {"server": "fitlimits", **fields}


def _token() -> str:
    found = re.fullmatch(r"Bearer ([0-9a-f]{32})", request.headers.get("Authorization", ""))
    return found[1] if found else abort(401, "The request has no token.")


def _fields(*names: str) -> list[Any]:
    try:
        body = json.loads(request.get_data())
        return [body[name] for name in names]
    except (ValueError, RecursionError, KeyError, TypeError):
        raise InputError(f"Send a JSON object with {', '.join(names)}.") from None
