"""What each result shows, in any format.

The results that `NAME.py` defines have their views in `NAME_view.py`. The other files here hold
what several views share.
"""
