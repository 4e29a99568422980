"""Advantage play: what counting, perfect play or a glimpse of the next cards is worth.

`strategies` reads tags and says when to bet, and `wager` is a bet as it is really offered.
`count` values a strategy exactly at a depth, through `by_tags` or `perfect`, or simulates it over
whole shoes, through `dealing` and `scoring`. `systems` suggests tags, and `protect` gives verdicts.
"""
