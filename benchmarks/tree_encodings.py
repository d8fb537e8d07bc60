"""The tree of Malik, Li and Ravikumar (2021) at L = 0, reduced by hand to a level and three flags, in PRISM.

Each model counts its levels and then stops, so that Storm may solve it by reachability, in linear time.
"""

QUERY = 'Rmax=? [F "done"]'


def one_member(horizon: int) -> str:
    """The secret is 0101... and the member is 00...0."""
    return _program(horizon, "true", "mod(h, 2)", "0", "", "")


def whole_family(horizon: int) -> str:
    """All letters of the secret and the member are drawn first. A mean optimum of 1 shows that each is 1."""
    split = horizon // 2
    letters = [f"s{h}" for h in range(horizon - 1)] + [f"m{h}" for h in range(split, horizon - 1)]
    secret = " + ".join(f"(h={h} ? s{h} : 0)" for h in range(horizon - 1))
    member = " + ".join(f"(h={h} ? m{h} : 0)" for h in range(split, horizon - 1))
    variables = f"drawn : [0..{len(letters)}];" + "".join(f"{letter} : [0..1];" for letter in letters)
    draws = "".join(
        f"[] drawn={k} -> 1/2 : (drawn'={k + 1}) + 1/2 : (drawn'={k + 1}) & ({letter}'=1);\n"
        for k, letter in enumerate(letters)
    )
    return _program(horizon, f"drawn={len(letters)}", secret, member, variables, draws)


def letter_by_letter(horizon: int) -> str:
    """Each level's letters are drawn just before its action, and then forgotten.

    That only bounds the mean optimum from below. It takes an argument on paper, that no return exceeds 1, to
    conclude that every optimum is 1.
    """
    variables = "drawn : bool; s : [0..1]; m : [0..1];"
    outcomes = " + ".join(f"1/4 : (drawn'=true) & (s'={s}) & (m'={m})" for s in (0, 1) for m in (0, 1))
    forget = " & (drawn'=false) & (s'=0) & (m'=0)"
    return _program(horizon, "drawn", "s", "m", variables, f"[] !drawn & h<H -> {outcomes};", forget)


def _program(
    horizon: int, ready: str, secret: str, member: str, variables: str, draws: str, after: str = ""
) -> str:
    formulas = commands = rewards = ""
    for a in (0, 1):
        formulas += f"formula secret{a} = on_secret & ({secret})={a};\n"
        formulas += f"formula target{a} = subtree ? secret{a} : (on_target & ({member})={a});\n"
        commands += f"""
            [a{a}] {ready} & h<split -> (h'=h+1) & (on_secret'=secret{a}) & (subtree'=secret{a}){after};
            [a{a}] {ready} & h>=split & h<H -> (h'=h+1) & (on_secret'=secret{a}) & (on_target'=target{a}){after};"""
        rewards += f"[a{a}] (h>split & h<H-1 & target{a}) | (h=H-1 & on_target) : 1/(split-1);\n"
    return f"""mdp
        const int H = {horizon};
        const int split = {horizon // 2};
        {formulas}
        module tree
            h : [0..H]; on_secret : bool init true; subtree : bool init true; on_target : bool init true;
            {variables}
            {draws}
            {commands}
            [] h=H -> true;
        endmodule
        label "done" = h=H;
        rewards {rewards} endrewards
    """
