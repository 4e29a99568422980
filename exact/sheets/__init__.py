"""Designing a bet: its maths sheet, and the pays that give an edge.

sheet.py puts the sheet together from bands.py, progressive.py and, for a spreadsheet, workbook.py.
pay_search.py works back from an edge to the pays.
"""
