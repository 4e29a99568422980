"""The calculator page: one HTML file that prices bets exactly in a browser."""
