import pytest

from fitlimits import InputError
from fitlimits.collection.site import config_digest
from fitlimits.pipeline.config import resolve


@pytest.mark.parametrize("link", ["", "http://127.0.0.1:8001/done?cc=C0DE&from=a%20b"])
def test_a_completion_link_is_kept_as_written(link):
    assert (
        resolve({"experiment": {"completion_link": link}})["experiment"]["completion_link"] == link
    )


@pytest.mark.parametrize(
    "link", ["C0DE", "localhost/done", "javascript:void(0)", "https://", "http://a b", "http://["]
)
def test_a_completion_link_must_be_a_web_address(link):
    with pytest.raises(InputError, match=r"experiment\.completion_link"):
        resolve({"experiment": {"completion_link": link}})


def test_a_config_of_comments_alone_is_as_good_as_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    without = config_digest()
    (tmp_path / "config.yaml").write_text("# Nothing is changed yet.\n")
    assert config_digest() == without
