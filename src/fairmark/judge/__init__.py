"""The trusted process that runs the kinds of check over one submission."""
