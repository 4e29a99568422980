"""Test cases for a program that deals: coups and draws that are made to order."""
