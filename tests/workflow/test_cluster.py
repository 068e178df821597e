import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

# Cancels the first job that is seen running, and notes what each job asked for.
CANCEL_ONE = """
"$@" &
until job=$(squeue -h -t R -o %i | grep -m1 .) || ! kill -0 $!; do sleep 0.1; done
sleep 1
scancel "$job"
wait $! && squeue --noheader --states all --format 'asked: %k %m %l %a'
"""


@pytest.mark.slurm
def test_slurm_retries_with_more_keeps_local_steps_local_and_gives_the_same_bytes(finished, fresh):
    slurm = ["bash", str(Path(__file__).with_name("one-node-slurm")), "bash", "-c", CANCEL_ONE, "-"]
    eager = ["--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=1"]
    account = ["--default-resources", "slurm_partition=short", "slurm_account=lab"]
    dotted = ["--config", "oracle.chunk_size=3"]  # jobs must get it in a form that they accept
    table = "oracle/summary.csv"
    arguments = [f"results/{table}", "--profile=profiles/slurm", *eager, *account, *dotted]
    output = fresh.run(*arguments, prefix=slurm)
    assert sorted(re.findall(r"asked: rule_(\w+?)_wildcards\S* (.*)", output)) == [
        ("oracle_simulate", "1000M 30:00 lab"),
        ("oracle_simulate", "500M 15:00 lab"),
    ]
    assert output.count("asked:") == 2
    assert (fresh.results / table).read_bytes() == finished.tables()[table]
