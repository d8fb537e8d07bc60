from xml.etree import ElementTree

from proofcheck.model.rules import Rules
from proofcheck.reports.pictures.automaton import explore
from proofcheck.reports.pictures.unrolling import lay_out, trail, unroll
from proofcheck.reports.settings import built_in

MODEL = """state,action,next_state,probability,reward
$a_1$,<go>,b,1/2,0
$a_1$,<go>,$a_1$,1/2,0
b,stay,b,1,1
"""


def texts(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


def test_show_gives_parameters_claims_the_symbolic_form_and_thetas(cli):
    lines = [" ".join(line.split()) for line in cli("show", "tree", "H=8", "L=0").out.splitlines()]
    assert "L 0 integer derived from H, k" in lines
    assert "strong-proximity Condition 3 refuted strong_alpha <= 0" in lines
    assert any("1/(H/2 - L - 1)" in line for line in lines)
    assert "theta [z, 0, 51/100]" in lines
    # 1 + (51/100)^2 = 12601/100^2
    assert "of norm 1 [100*sqrt(12601)/12601*z, 0, 51*sqrt(12601)/12601]" in lines


def test_a_data_file_is_measured_and_drawn_with_its_names_as_text(cli, tmp_path):
    (tmp_path / "model.csv").write_text(MODEL)
    reply = cli("show", tmp_path / "model.csv", "H=3", "--draw", tmp_path / "drawn")
    lines = [" ".join(line.split()) for line in reply.out.splitlines()]
    assert {"states 2", "state-action pairs 2", "transitions 3"} <= set(lines)
    (instance,) = (tmp_path / "drawn").glob("instance-model-csv-*.svg")
    assert tmp_path.name not in texts(instance)
    assert "$a_1$" in texts(instance)
    assert "action <go>" in texts(instance)
    assert instance.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


def test_a_lemma_cannot_be_drawn(cli, tmp_path):
    reply = cli("show", "lemma-2", "--draw", tmp_path)
    assert reply.code == 2
    assert "nothing to draw" in reply.err


def test_the_marked_path_is_the_secret_and_collects_its_rewards():
    secret = (0, 1, 1, 0, 1)
    unrolled = unroll(Rules(built_in("tree", H=6, L=0).instance), secret, (0, 0))
    assert unrolled.is_whole
    assert [len(layer) for layer in unrolled.layers] == [1, 2, 4, 8, 16, 32]
    path = trail(unrolled, 0, lambda move: move.action == (*secret, 0)[move.level])
    assert sum(move.reward for move in path) == 1
    across, _ = lay_out(unrolled)
    assert across[5, path[-1].source] == 0b01101


def test_a_large_instance_is_cut_off():
    unrolled = unroll(Rules(built_in("tree").instance), (0,) * 63, (0,) * 31)
    assert not unrolled.is_whole
    assert len(unrolled.layers[-1]) == 64


def test_the_automaton_words_its_guards_by_level():
    automaton = explore(Rules(built_in("tree", H=8, L=0).instance))
    flags = {node: tuple(map(int, each.memory)) for node, each in automaton.memories.items()}
    edges = {(flags[source], flags[target]): guards for (source, target), guards in automaton.edges.items()}
    assert len(flags) == 4
    assert edges[(1, 1, 1), (0, 0, 1)] == {"a ≠ secret": [0, 1, 2, 3]}
    assert edges[(0, 0, 1), (0, 0, 1)] == {"any a": [1, 2, 3], "a = member": [4, 5, 6]}
