"""Everything that is rendered from the result record. Import the module that you need: some are heavy."""
