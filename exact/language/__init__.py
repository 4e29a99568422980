"""The bet language: from the text of an expression to polynomials that count its values."""
