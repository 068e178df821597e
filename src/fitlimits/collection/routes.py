"""The page and its API. A participant is whoever holds the token that their browser made up."""

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from fitlimits.collection.ids import checked_id
from fitlimits.collection.protocol import MAX_SECONDS, MAX_TEXT, is_number, steps, visible_tasks
from fitlimits.collection.store import ConflictError, Participant, Store
from fitlimits.errors import InputError

MAX_REQUEST_BYTES = 32_768

_NO_SUCH_PAGE = """<!doctype html><html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>No such study</title>
<h1>This link does not lead to a study</h1>
<p>Part of it may be missing or misspelt. Please open the whole link from your invitation, or ask
the researcher for it.</p></html>"""


def create_app(public: Path, study: dict[str, Any], store: Store) -> Flask:
    """Serve the files in `public`, and the routes under /api."""
    app = Flask(__name__, static_folder=public.resolve(), static_url_path="")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    html = (public / "index.html").read_text(encoding="utf-8")
    version, policy = _sha256(html), _content_security_policy(html)

    def caller() -> Participant:
        return store.find(_token()) or abort(401, "This browser has not joined the study.")

    def newcomer() -> tuple[str, str]:
        experiment, name = _fields("experiment", "participant")
        if experiment not in list(store.stimuli):
            raise InputError("There is no such experiment.")
        return experiment, checked_id(name)

    def completion(person: Participant, finished: bool) -> dict[str, Any]:
        link = study.get("completion_link") or None
        return {
            "completion_code": person.completion_code if finished else None,
            "completion_link": link if finished else None,
            "shared_code": person.completion_code == study["completion_code"],
        }

    def progress(person: Participant) -> dict[str, Any]:
        stimuli, values = store.stimuli[person.experiment], store.values(person)
        return reply(
            participant=person.name,
            started=person.started,
            tasks=visible_tasks(stimuli, person.assignment),
            answers=values,
            **completion(person, len(values) == len(steps(stimuli, person.assignment))),
        )

    @app.get("/")
    def page() -> Response:
        response = Response(html, headers={"Cache-Control": "no-cache"})  # keep it, but ask first
        response.set_etag(version)
        response.make_conditional(request)
        return response

    @app.get("/api/study")
    def welcome() -> dict[str, Any]:
        texts = {key: study[key] for key in ("consent", "id_parameters")}
        return reply(**texts, experiments=list(store.stimuli), max_text=MAX_TEXT)

    @app.post("/api/check")
    def check() -> dict[str, Any]:
        store.check_free(*newcomer())
        return reply()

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
        # Another database may know this token too, and have dealt it other tasks or orders.
        if request.get_json(force=True).get("started", person.started) != person.started:
            raise ConflictError("The server now has another record of you than this page had.")
        plan[step].check(value)
        store.add(person, step, value, seconds)
        return reply(**completion(person, step == len(plan) - 1))

    app.register_error_handler(InputError, lambda error: (reply(error=str(error)), 400))
    app.register_error_handler(ConflictError, lambda error: (reply(error=str(error)), 409))

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> ResponseReturnValue:
        if error.code != 404 or request.path.startswith("/api/"):
            return reply(error=error.description), error.code or 500
        if (name := request.path[1:].removesuffix("/")) in store.stimuli:
            # The address is relative, since a proxy may serve the site under a longer path.
            root = ".." if request.path.endswith("/") else "."
            return redirect(f"{root}/?{urlencode(request.args.to_dict() | {'experiment': name})}")
        return _NO_SUCH_PAGE, 404

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return app


def reply(**fields: Any) -> dict[str, Any]:
    """Add our name to the fields, so that the page can tell our reply from a proxy's."""
    return {"server": "fitlimits", **fields}


def _content_security_policy(html: str) -> str:
    """Let the browser run the page's own script and style, and fetch from this server alone."""
    inline = re.findall(r"<(script|style)>(.*?)</\1>", html, flags=re.DOTALL)
    sources = " ".join(["'self'", *(f"'sha256-{_sha256(code)}'" for _, code in inline)])
    return f"default-src {sources}; font-src data:; img-src data:"


def _sha256(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _token() -> str:
    found = re.fullmatch(r"Bearer ([0-9a-f]{32})", request.headers.get("Authorization", ""))
    return found[1] if found else abort(401, "The request has no token.")


def _fields(*names: str) -> list[Any]:
    try:
        body = json.loads(request.get_data())
        return [body[name] for name in names]
    except (ValueError, RecursionError, KeyError, TypeError):
        raise InputError(f"Send a JSON object with {', '.join(names)}.") from None
