"""Lets one host serve check after check, for as long as it can show that nothing carries over."""
