"""`snakemake --logger fitlimits`: a line for each finished job, in place of its lists of files.

Warnings, errors, dry runs and the log in .snakemake/log stay as Snakemake writes them.
"""

import sys
from logging import INFO, LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

_ROUTINE_EVENTS = (
    LogEvent.JOB_STARTED,
    LogEvent.RESOURCES_INFO,
    LogEvent.RUN_INFO,
    LogEvent.SHELLCMD,
    LogEvent.WORKFLOW_STARTED,
)
_ROUTINE_MESSAGES = ("Assuming ", "Building DAG", "Config file ", "host: ", "Select ", "Using ")


class LogHandler(LogHandlerBase):
    """Prints lines such as `[ 7/28] gp_fit 0 499`: the count, the rule and its wildcards."""

    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._names: dict[int, str] = {}
        self._finished = ""

    def emit(self, record: LogRecord) -> None:
        if line := self.format(record) if self.common_settings.dryrun else self._line(record):
            print(line, file=sys.stderr)

    def _line(self, record: LogRecord) -> str | None:
        told = vars(record)
        event = told.get("event")
        if event == LogEvent.JOB_INFO:
            self._names[told["jobid"]] = " ".join([told["rule_name"], *told["wildcards"].values()])
        elif event == LogEvent.JOB_FINISHED:
            self._finished = self._names.pop(told["job_id"], "")
        elif event == LogEvent.PROGRESS:
            total = str(told["total"])
            return f"[{told['done']:>{len(total)}}/{total}] {self._finished}"
        elif record.levelno > INFO or not (
            event in _ROUTINE_EVENTS or record.getMessage().startswith(_ROUTINE_MESSAGES)
        ):
            return self.format(record)
        return None
