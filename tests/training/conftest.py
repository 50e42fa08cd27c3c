import json

import pytest
from toy import write_toy


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return write_toy(tmp_path_factory.mktemp("toy") / "toy.json")


@pytest.fixture
def train(cli, toy, tmp_path):
    """Train on the toy data into a folder under `tmp_path`, and give the model's card."""

    def train(command, *options, into="model"):
        result = cli(
            "train", *command.split(), toy, *options, "-o", tmp_path / into, "--format", "json"
        )
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return train
