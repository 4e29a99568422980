"""The calculator page: one HTML file that prices bets exactly in a browser.

`page` describes the game and the bets as data, and joins that to the sources in `web/`, whose
entry is `main.js`. `polynomials` packs the terms from which the script counts deals.
"""
