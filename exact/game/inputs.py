"""How a report states the shoe and the tableau that it was computed for.

In JSON they speak for themselves: a result lists `"shoe", "tableau?=tableau._variant"`.
"""

from exact.game.cards import Card, Detail
from exact.game.counts import listing
from exact.game.shoe import Shoe
from exact.game.tableau import PUNTO_BANCO, Tableau, tableau_text


def facts(
    shoe: Shoe | None, tableau: Tableau, given: str = "", needs: Detail = "value"
) -> dict[str, str]:
    """What heads a report. `needs` is the finest detail that its bets and conditions read."""
    said = {}
    if shoe is not None:
        said["Shoe"] = str(shoe)
        if averaged := averaged_over(shoe, needs):
            said["Averaged over"] = averaged
    if tableau != PUNTO_BANCO:
        said["Tableau"] = tableau_text(tableau)
    if given:
        said["Given"] = given
    return said


def averaged_over(shoe: Shoe, needs: Detail) -> str:
    """What a bet needs of the cards that have gone, and was not noted. Empty if there is nothing.

    >>> averaged_over(Shoe.decks(8).without("K K 5 0"), "card")
    'the suits of 5=1 K=2 and the ranks and suits of 0=1, which were not noted'
    """
    unnoted = shoe.unnoted(needs)
    tens = unnoted.pop(Card(0), 0)
    parts = [f"the suits of {listing(unnoted.items())}"] if unnoted else []
    if tens:
        parts.append(f"the {'ranks and suits' if needs == 'card' else 'ranks'} of 0={tens}")
    return f"{' and '.join(parts)}, which were not noted" if parts else ""
