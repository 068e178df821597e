from pathlib import Path

import pytest

# Cancels the first job that is seen fitting, while Snakemake runs.
CANCEL_ONE = """
"$@" &
until job=$(squeue -h -t R -o '%i %k' | grep -m1 gp_fit) || ! kill -0 $!; do sleep 0.1; done
sleep 1
scancel "${job%% *}"
wait $!
"""


@pytest.mark.slurm
def test_cluster_survives_a_cancelled_job_and_gives_the_local_bytes(fresh):
    slurm = ["bash", str(Path(__file__).with_name("one-node-slurm")), "bash", "-c", CANCEL_ONE, "-"]
    eager = ["--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=1"]
    dotted = ["--config", "gp.noise_sd=0.25"]  # jobs must get it in a form that they accept
    output = fresh.run(
        "--profile=profiles/slurm", *eager, *dotted, config="configs/quick.yaml", prefix=slurm
    )
    assert "CANCELLED" in output
    assert "mem_mb=2000" in output  # the second attempt
    fresh.run(*dotted, "results_dir=local", config="configs/quick.yaml")
    assert fresh.tables("results-quick") == fresh.tables("local")
