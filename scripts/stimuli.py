"""The steps of workflow/rules/stimuli.smk."""

import json

from fitlimits.pipeline.job import Job


def data(job: Job) -> None:
    from fitlimits.studies.stimuli.simulation import EXPERIMENTS

    for name, draw in EXPERIMENTS.items():
        stimuli = draw(job.settings["stimuli"][name], job.settings["seed"])
        job.output(name).write_text(json.dumps(stimuli) + "\n")


def figures(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.stimuli.figures import drawing_stimuli, ranking_stimuli

    for name in job.inputs:
        sets = json.loads(job.input(name).read_bytes())["sets"]
        figure = ranking_stimuli(sets[0]) if name == "occam" else drawing_stimuli(sets)
        save(figure, *job.outputs[f"stimuli_{name}"])


def site(job: Job) -> None:
    from fitlimits.collection.site import build_site

    stimuli = [json.loads(path.read_bytes()) for path in job.inputs["stimuli"]]
    build_site(stimuli, job.settings["experiment"], job.output("site"))
