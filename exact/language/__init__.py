"""The bet language: from the text of an expression to polynomials that count its values.

Text becomes a tree (syntax), which `expression` compiles to operations on arrays (circuit), using
the kinds of value (values), the words and functions (vocabulary) and a file's own names (scope).
`questions` turns the answers in a coup into a key, and `tally` counts the deals that have each key.
"""
