"""Runs untrusted programs: confined, measured from outside, and with nothing left behind."""
