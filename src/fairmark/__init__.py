"""fairmark grades programming assignments."""
