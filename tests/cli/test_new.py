import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_new_construction_checks_and_its_test_notices_a_wrong_claim(cli, tmp_path):
    assert cli("new", "my-lock").code == 0
    reply = cli("check", "my_lock.py", "H=100", "--json")
    assert (reply.code, reply.json["quantities"]["max_optimal_value"]) == (0, "1/2")

    source = tmp_path / "my_lock.py"
    source.write_text(source.read_text().replace("optimal_value == prize", "optimal_value == 1"))
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "1 failed, 3 passed" in run.stdout


@pytest.mark.parametrize("name", ["ratio", "class", "Family", "papers/lock.py"])
def test_awkward_names_still_give_a_working_file(cli, name):
    assert cli("new", name).code == 0
    assert cli("value", name.removesuffix(".py") + ".py").out == "1/2\n"


@pytest.mark.parametrize("existing", ["lock.py", "test_lock.py"])
def test_nothing_is_overwritten(cli, tmp_path, existing):
    (tmp_path / existing).write_text("mine")
    assert cli("new", "lock").code == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {existing: "mine"}


@pytest.mark.parametrize("name", ["", "2fast", "a b", 'x"y', "proofcheck", "random", "numpy"])
def test_a_bad_name_is_refused(cli, tmp_path, name):
    assert cli("new", name).code == 2
    assert not list(tmp_path.iterdir())
