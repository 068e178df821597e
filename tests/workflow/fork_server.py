"""Import Snakemake once, which takes most of a short run, and fork it for each line of input.

A line is the JSON of the arguments, the working folder, the environment and a file for the output.
The answer is a line with the exit status. Nothing of fitlimits is loaded before the fork.
"""

import json
import os
import runpy
import sys
from importlib import import_module

from snakemake.cli import get_argument_parser

get_argument_parser()  # which imports the plugins
for library in "scipy.special", "smart_open", "snakemake.report.html_reporter", "yte":
    import_module(library)

for line in sys.stdin:
    arguments, folder, environment, output = json.loads(line)
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(output, os.O_WRONLY), 1)
    os.dup2(1, 2)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0], sys.argv[1:] = environment["PYTHONPATH"].split(os.pathsep), arguments
    sys.dont_write_bytecode = False
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)  # which exits
