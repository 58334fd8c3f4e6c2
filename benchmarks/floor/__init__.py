"""The floor request, in which costs are stated.

It is a bare DRF view with no middleware that does one indexed SELECT and one INSERT in one ORM
transaction, on the same web server and database as simgrade.
"""
