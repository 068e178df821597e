"""The keys that the section `experiment` gained after the first release."""

from fitlimits.pipeline.config import resolve


def test_the_completion_link_is_accepted():
    link = "http://127.0.0.1:8001/complete?cc=C0DE"
    assert (
        resolve({"experiment": {"completion_link": link}})["experiment"]["completion_link"] == link
    )
