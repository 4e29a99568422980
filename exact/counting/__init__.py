"""Advantage play: what counting, perfect play or a glimpse of the next cards is worth.

`strategies` reads tags and says when to bet, and `wager` is a bet as it is really offered.
At one depth, exactly: `count`, through `by_tags` or `perfect`; `systems` suggests tags.
Over whole shoes: `dealing` deals, `scoring` scores, and `simulate` and `protect` report.
`foresight` stands alone.
"""
