import numpy as np
import pytest
import yaml

from fitlimits.errors import InputError
from fitlimits.pipeline.batches import Plan
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import WORKFLOW
from fitlimits.pipeline.scenarios import scenario_cells
from fitlimits.studies.gp.settings import sweep_of
from fitlimits.studies.sweep import Sweep


def cells(scenario):
    return scenario_cells(resolve({"scenarios": {"a": yaml.safe_load(scenario)}}), "a")


def test_every_combination_in_one_order_however_it_is_listed():
    listed = cells("{study: gp, set: {max_n: 9}, vary: {noise_sd: [1, 0.1], seed: [10, 2, 3]}}")
    assert [tuple(cell.labels.values()) for cell in listed] == [
        (noise, seed) for noise in (0.1, 1) for seed in (2, 3, 10)
    ]
    assert [(c.settings["sweep"]["noise_sd"], c.settings["sizes"][-1]) for c in listed[2:4]] == [
        (0.1, 9),
        (1, 9),
    ]
    again = cells("{study: gp, set: {max_n: 9}, vary: {noise_sd: [1e-1, 1], seed: [3, 2, 10]}}")
    assert again == listed


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ("{study: gp, vary: {lenghtscale: [1]}}", "scenarios.a.* Did you mean lengthscale"),
        ("{study: gp, set: {passes: 3}}", "gp.passes is not a setting"),
        ("{study: gp, set: {max_n.b: 3}}", "gp.max_n.b is not a setting"),
        ("{study: gp, vary: {noise_sd: [1, -1]}}", "scenarios.a, noise_sd -1 cannot be run"),
        ("{study: oracle, vary: {consistencies: [0.55]}}", "consistencies 0.55 .* out of reach"),
        ("{study: gp, vary: {seed: []}}", "scenarios.a.vary.seed .* 1 or more"),
        ("{study: gp, vary: {seed: 3}}", "scenarios.a.vary.seed .* a list"),
        ("{study: gp, vary: {noise_sd: [1, 1.0]}}", "lists a value twice"),
        ("{study: gp, set: {seed: 1}, vary: {seed: [2]}}", "seed under both set and vary"),
        ("{study: gp, vary: {diagnostics.profile_n: [3, 9]}}", "diagnostics has no effect"),
        ("{study: claims, set: {extensions.passes.runs: 3}}", "passes has no effect"),
        ("{study: oracle, vary: {lapse: [0, 0.2]}}", "lapse 0.2 cannot be run.* out of reach"),
        ("{study: oracle, set: {lapse: 0, models: 3}}", "models .* must be a mapping"),
        ("{study: stimuli}", "scenarios.a.study"),
        ("{study: claims, vary: {max_n: [5]}}", "max_n must be seed, or start with"),
        ("{study: gp, set: {datasets: 100000}}", "at most 5,000,000 in a cell"),
        (
            f"{{study: gp, vary: {{seed: {list(range(501))}, max_n: [1, 2]}}}}",
            "1,002 cells; the limit is 1,000",
        ),
    ],
)
def test_bad_scenario_is_refused_by_name(scenario, message):
    with pytest.raises(InputError, match=f"(?s){message}"):
        cells(scenario)


def test_an_observers_key_applies_to_all_of_the_scenarios_observers():
    models = "[[{link: probit}, {link: cubic, lapse: 0.01}]]"
    (cell,) = cells(f"{{study: oracle, set: {{lapse: 0.03}}, vary: {{models: {models}}}}}")
    assert [model["lapse"] for model in cell.settings["models"]] == [0.03, 0.03]
    _, cell = cells("{study: claims, vary: {oracle.sd_ratio: [2, 1]}}")
    assert cell.labels == {"oracle.sd_ratio": 2}
    assert [model["sd_ratio"] for model in cell.settings["oracle"]["models"]] == [2] * 6


def test_a_name_cannot_leave_the_results_folder():
    with pytest.raises(InputError, match="letters, digits"):
        resolve({"scenarios": {"../a": {"study": "gp"}}})


def test_the_referees_questions_can_all_be_run():
    config = resolve(yaml.safe_load((WORKFLOW / "configs/referee.yaml").read_text()))
    sizes = {name: len(scenario_cells(config, name)) for name in config["scenarios"]}
    assert sizes["seeds"] == 20
    assert min(sizes.values()) > 1


def test_one_size_stands_for_a_list_of_one():
    listed = cells("{study: gp, vary: {sizes: [3, [5, 9]]}}")
    assert [cell.settings["sizes"] for cell in listed] == [[3], [5, 9]]


def sweep(**gp):
    return Sweep(**sweep_of(resolve({"gp": gp})))


def test_random_inputs_have_exponential_gaps_and_the_kernels_covariance():
    sample = sweep(kernel="matern12", inputs="random", lengthscale=2).draw(range(1500), 4)
    gaps = np.diff(sample.x[..., 0])
    assert [gaps.mean(), gaps.std()] == pytest.approx([1, 1], abs=0.06)
    surprise = (np.diff(sample.y) ** 2 / (2 * (1.04 - np.exp(-gaps / 2)))).mean()
    assert surprise == pytest.approx(1, abs=0.06)


def test_a_dataset_and_its_fits_do_not_depend_on_the_others_or_on_max_n():
    own = sweep(kernel="matern32", fit_kernel="matern52", inputs="random", known=["noise_sd"])
    whole = own.fits(range(6), range(1, 13)).query("dataset >= 4 and n <= 8")
    part = own.fits(range(4, 6), range(1, 9))
    np.testing.assert_allclose(part["log_likelihood"], whole["log_likelihood"], atol=1e-6)
    np.testing.assert_allclose(part["log_noise_sd"], np.log(0.2))


def test_a_few_dozen_cells_have_a_job_each_and_a_thousand_share_jobs():
    def plan(seeds):
        small = "{datasets: [100], max_n: 30}"
        return Plan({"a": cells(f"{{study: gp, set: {small}, vary: {{seed: {list(seeds)}}}}}")})

    assert len(set(plan(range(49)).files["a"]) - set(plan(range(1, 49)).files["a"])) == 1
    large = plan(range(1000))
    assert large.jobs < 20
    computed = [key for batch in large.batches.values() for key, _, _ in batch]
    assert sorted(computed) == sorted(key for key, _ in large.labels["a"])
