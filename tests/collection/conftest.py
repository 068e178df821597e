import json
import resource
import subprocess
import sys
from contextlib import contextmanager

import pytest
import yaml

from fitlimits.collection.export import export_tables
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import WORKFLOW
from fitlimits.studies.stimuli.simulation import EXPERIMENTS


@pytest.fixture(scope="session")
def settings():
    return resolve(yaml.safe_load((WORKFLOW / "config.yaml").read_bytes()))


@pytest.fixture(scope="session")
def study(settings):
    stimuli = {name: make(settings["stimuli"][name], 1) for name, make in EXPERIMENTS.items()}
    return {"format_version": 1, **settings["experiment"], "stimuli": stimuli}


class Server:
    """`fitlimits experiment serve` on a free port of this machine."""

    def __init__(self, site, database, open_files=None):
        self.site, self.database, self.open_files, self.port = site, database, open_files, "0"

    def limit_files(self):
        if self.open_files:
            resource.setrlimit(resource.RLIMIT_NOFILE, self.open_files)

    def start(self):
        options = ["--site", self.site, "--database", self.database, "--port", self.port]
        command = [sys.executable, "-m", "fitlimits", "experiment", "serve", *options]
        self.process = subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            text=True,
            cwd=self.site.parent,
            preexec_fn=self.limit_files,
        )
        self.address = self.process.stderr.readline().partition("/?")[0]
        assert self.address.startswith("http://127.0.0.1:")
        self.port = self.address.rpartition(":")[2]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def export(self, table, participant):
        rows = export_tables(self.database)[table]
        return rows[rows["participant"] == participant]


@pytest.fixture(scope="session")
def serving():
    """Return a context manager that serves a site."""

    @contextmanager
    def serve(site, database, **options):
        running = Server(site, database, **options)
        running.start()
        try:
            yield running
        finally:
            running.kill()

    return serve


@pytest.fixture
def site(study, tmp_path):
    """A site with an empty page, which needs no npm."""
    (tmp_path / "site/public").mkdir(parents=True)
    (tmp_path / "site/public/index.html").write_text("<!doctype html>")
    (tmp_path / "site/study.json").write_text(json.dumps(study))
    return tmp_path / "site"


@pytest.fixture
def server(serving, site, tmp_path):
    with serving(site, tmp_path / "responses.sqlite") as running:
        yield running
