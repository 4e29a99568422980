"""Random expressions, for tests that compare two ways of working them out."""


def random_condition(rng, depth=2):
    pick = rng.choice

    def hand():
        return pick(["player", "banker"])

    def card():
        return f"{hand()}.{pick(['first', 'second', 'third'])}"

    def group():
        return pick(["cards", "first_four", f"{hand()}.cards", f"{hand()}.first_two"])

    def number(depth):
        simple = [
            f"{hand()}.{pick(['total', 'initial', 'size'])}",
            f"{card()}.value",
            pick(["margin", "size", str(rng.randint(-3, 9)), str(rng.randint(0, 300))]),
            f"{pick(['min', 'max', 'sum'])}({group()}.values)",
            f"count({group()}.colors, 'red')",
            f"count(c for c in {group()} if c.value > 4)",
            f"max(c.value for c in {hand()}.first_two if c.suit != 's')",
        ]
        if depth == 0 or rng.random() < 0.4:
            return pick(simple)
        a, b = number(depth - 1), number(depth - 1)
        modulo = pick([3, 10, -4, "size"])
        return pick(
            [
                f"({a} {pick('+-*')} {b})",
                f"({a} % {modulo})",
                f"abs({a})",
                f"min({a}, {b})",
                f"-{a}",
            ]
        )

    if depth and rng.random() < 0.7:
        a, b = random_condition(rng, depth - 1), random_condition(rng, depth - 1)
        return pick([f"({a} and {b})", f"({a} or {b})", f"(not {a})", f"(({a}) + ({b}) == 1)"])
    part, order = pick(["value", "rank", "suit", "color"]), pick(["<", "<=", ">", ">=", "==", "!="])
    return pick(
        [
            f"{number(2)} {order} {number(1)}",
            f"{number(0)} < {number(1)} <= {number(0)}",
            f"{number(1)} {pick(['in', 'not in'])} [0, 2, {number(0)}]",
            f"{card()}.{part} {pick(['==', '!='])} {card()}.{part}",
            f"{card()} == {card()}",
            f"{card()}.rank {pick(['in', 'not in'])} ('A', '9', 'K')",
            f"{card()}.suit == '{pick('shdc')}'",
            f"'{pick(['Kh', '9d', 'As'])}' in {group()}",
            f"{hand()}.{pick(['natural', 'wins', 'pair'])}",
            "tie",
            f"same({group()}.{part}s)",
            f"straight({group()}.ranks)",
            f"pattern({group()}.{pick(['ranks', 'values'])}) in ['2', '3+2', '2+2+2', '4']",
            f"{pick(['any', 'all'])}(c.color == 'red' or c.value < 3 for c in {hand()}.cards)",
        ]
    )


def random_amount(rng, depth=3):
    """A number, in the scope of `direct.SCOPE`."""
    pick = rng.choice
    hand = pick(["player", "banker", "winner"])
    if depth == 0 or rng.random() < 0.15:
        return pick(
            [
                *["0.95", "2.5", "-0.125", "1e2", "3", "0", "meter", "share", "die", "coin"],
                *["bonus", "margin", "size", f"{hand}.total", f"{hand}.third.value"],
                f"lucky({hand}.cards)",
                f"lucky(c for c in cards if c.value > {pick(['4', 'die'])})",
                f"lucky([{hand}.first, player.first, banker.third])",
                f"count({{c.value / 2 for c in {hand}.cards}})",
                f"sum(c.value * 0.1 for c in {hand}.cards if c.color == 'red')",
                "max(c.value / 4 for c in lows)",
            ]
        )
    a, b = random_amount(rng, depth - 1), random_amount(rng, depth - 1)
    test = random_test(rng, depth - 1)
    return pick(
        [
            f"({a} {pick('+-*')} {b})",
            f"({a} / {pick(['3', '-0.4', 'meter', 'share', '(1 + 1 / 8)', 'max(2, 2.5)'])})",
            f"({a} % {pick(['1.5', '-2', 'size', '(die / 2)'])})",
            f"{pick(['min', 'max'])}({a}, {b})",
            f"sum([{a}, {b}])",
            f"count({{{a}, {b}, 3}})" if "third" not in a + b and "lows" not in a + b else a,
            f"abs({a})",
            f"-{a}",
            f"({a} if {test} else {b})",
            f"({test}) * {a}",
        ]
    )


def random_test(rng, depth=2):
    """A condition, in the scope of `direct.SCOPE`."""
    a, b = random_amount(rng, depth), random_amount(rng, 0)
    return rng.choice(
        [
            f"{a} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {b}",
            f"{a} in [2.5, 3, {b}]",
            f"(die > 2 and {random_condition(rng, 0)} and banker.wins)",
            f"(coin < 0 or {random_condition(rng, 0)} or tie)",
            "winner.first.suit == ('h' if tie else 's')",
            "(player.first if die == 1 else banker.second).rank in 'A9K'",
        ]
    )
