"""Hosts a Python bot for Outflank. It needs only the standard library of Python 3.8 or later."""
