from dataclasses import replace

import sympy

from proofcheck import check, run


def test_a_result_shows_its_verdicts_witnesses_and_typeset_thetas():
    html = check("tree", H=8, L=0, claims=["xi_r < 1/7"])._repr_html_()
    assert "xi_r &lt; 1/7" in html
    assert "refuted, expected proved" in html
    assert "left 1/3; right 1/7" in html
    assert "<msqrt>" in html


def test_closed_forms_are_typeset():
    result = replace(check("ladder", H=2), formulas={"xi_r": 1 / sympy.Symbol("H")})
    assert "<mfrac><mn>1</mn><mi>H</mi></mfrac>" in result._repr_html_()


def test_a_run_marks_its_floats_as_rounded():
    html = run("genrl", "ladder", trials=2)._repr_html_()
    assert "≈0.425" in html
    assert "61/20" in html
