"""Joins the marks of several assignments into the term's."""
