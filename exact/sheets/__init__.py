"""Designing a bet: its maths sheet, and the pays that give an edge.

sheet.py puts the sheet together, with progressive.py for a meter and workbook.py for a spreadsheet.
pay_search.py works back from an edge to the pays.
"""
